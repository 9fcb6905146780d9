// Goes from picture to picture without leaving the page, so that a cut network costs no score.

import { moveOn, submitInPlace } from "./forms.js";

const REST_MS = 400; // or the second half of a double press would score a picture that no one saw

function show(fresh, url) {
  const wasOpen = document.querySelector("#asked details").open;
  const buttons = fresh.querySelectorAll("#score button");
  for (const button of buttons) button.disabled = true;
  setTimeout(() => buttons.forEach((button) => (button.disabled = false)), REST_MS);
  fresh.querySelector("details").open = wasOpen;
  document.getElementById("asked").replaceWith(fresh);
  history.replaceState(null, "", url);
  fresh.focus({ preventScroll: true });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id !== "score") return;
  const { isSaved, page, url } = await submitInPlace(event);
  if (!isSaved) return;
  const fresh = page.getElementById("asked");
  if (!fresh) return moveOn(form, url);
  fresh.prepend(...page.querySelectorAll("main > .notice"));
  show(fresh, url);
});
