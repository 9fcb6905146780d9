// The review page. A reply stays on it through a pin, an undo, a colleague's ruling or a lost network.

import { guard } from "../unsent.js";
import { moveOn, submitInPlace } from "./forms.js";

const PAUSE_MS = 1000;
const form = document.getElementById("rule");

guard(() => Boolean(form.reply.value.trim() || form.reply_video.files.length), { quiet: true });

function renew(page) {
  for (const { id } of document.querySelectorAll("[data-renewed]")) {
    const hadFocus = document.getElementById(id).contains(document.activeElement);
    const fresh = page.getElementById(id);
    document.getElementById(id).replaceWith(fresh);
    if (hadFocus) (fresh.querySelector("button") ?? form.querySelector("button")).focus();
  }
}

/** Or the second half of a double press would replace a colleague's ruling unread. */
function pause() {
  const mark = (isPaused) => form.decision.forEach((button) => button.setAttribute("aria-disabled", isPaused));
  mark(true);
  setTimeout(mark, PAUSE_MS, false);
}

document.addEventListener("submit", async (event) => {
  if (event.defaultPrevented || !event.target.closest("#rule, [data-renewed]")) return;
  if (event.submitter?.matches("[aria-disabled=true]")) return event.preventDefault();
  const { isSaved, page, url } = await submitInPlace(event);
  if (isSaved && event.target === form) return moveOn(form, url);
  if (page) renew(page);
  if (page && event.target === form) pause();
});
