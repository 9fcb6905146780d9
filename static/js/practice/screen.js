// What the practice page shows: one panel, one sentence with its picture, and one big button.

import { readPhrases } from "../phrases.js";

export const byId = (id) => document.getElementById(id);

const phrases = readPhrases(byId("phrases"));
const [page, status, button, cue] = ["practice", "status", "go", "cue"].map(byId);
const BUTTON_ICONS = {
  begin: "play",
  record: "recording",
  anyway: "recording",
  stop: "stop",
  again: "no_match",
  next: "next",
  resend: "send",
  retry: "camera",
  choose: "upload",
};

function setPicture(parent, name) {
  const use = parent.querySelector("use");
  use.setAttribute("href", use.getAttribute("href").replace(/#.*/, `#${name}`));
}

export function showState(state, panel = "live") {
  page.dataset.state = state;
  for (const id of ["demo", "live", "result"]) byId(id).hidden = id !== panel;
  byId("once-more").hidden = byId("stuck").hidden = true;
}

/** `icon` also sets the colour. Screen readers announce the sentence, but only when it changes. */
export function say(icon, name) {
  const [shown, spoken] = status.querySelectorAll("span");
  const sentence = phrases[name] ?? phrases.server_error;
  status.dataset.status = icon;
  setPicture(status, icon);
  if (shown.textContent !== sentence) shown.textContent = sentence;
  spoken.textContent = "";
}

/** More for screen readers alone, where others can see it on the page. */
export function announce(text) {
  status.querySelector(".visually-hidden").textContent = text && ` ${text}`;
}

/** A drawing over the mirror, or none. */
export function showCue(drawing) {
  cue.hidden = !drawing;
  cue.dataset.cue = drawing ?? "";
  if (drawing) setPicture(cue, drawing);
}

// aria-disabled rather than disabled, so that the button keeps the keyboard's focus.
export function offer(name, action) {
  setPicture(button, BUTTON_ICONS[name]);
  button.querySelector("span").textContent = phrases[name];
  button.onclick = action;
  button.setAttribute("aria-disabled", String(!action));
}

// The space bar presses the big button, unless the focus is on something that it works already.
document.addEventListener("keydown", (event) => {
  if (event.key !== " " || event.target.closest("button, dialog, summary, video, textarea, [type=text], [type=checkbox]")) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});
