// The steps in templates/practice/_blocked.html, for a device that loads pages but has no socket.

import { byId } from "./screen.js";

export async function showBlocked(isBlocked) {
  const [notice, steps] = [byId("blocked"), byId("trust-steps")];
  notice.hidden = !isBlocked;
  if (!isBlocked) return;
  // Only a server with a certificate of its own making has one to hand out.
  const response = await fetch(steps.querySelector("a").href, { method: "HEAD" }).catch(() => null);
  steps.hidden = !(location.protocol === "https:" && response?.ok);
}
