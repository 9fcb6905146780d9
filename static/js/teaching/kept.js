// A recording that the server did not take. It has no other copy, so it stays on the page.

import { guard } from "../unsent.js";

const kept = new Set();

guard(() => kept.size > 0);

/** Shows it in `parent` until it is sent again or thrown away. With a `name` it can be downloaded. */
export function keep(parent, { error, video, name, resend }) {
  const card = document.getElementById("kept-recording").content.firstElementChild.cloneNode(true);
  const link = card.querySelector("a");
  if (name) Object.assign(link, { download: name, href: URL.createObjectURL(video) });
  else link.remove();
  const release = () => {
    kept.delete(card);
    card.remove();
    URL.revokeObjectURL(link.href);
  };
  card.querySelector("[role=alert]").textContent = error;
  card.querySelector("[data-discard]").onclick = release;
  card.querySelector("[data-resend]").onclick = () => {
    release();
    resend();
  };
  kept.add(card);
  parent.append(card);
}
