// What the practice page shows: one panel, one sentence with its picture, and one big button.

import { readPhrases } from "../phrases.js";

export const byId = (id) => document.getElementById(id);

// The big button changes its meaning under the finger, so it rests after a press and after a verdict.
const REST_MS = 900; // longer than a young child's double press; a guess

const phrase = (name) => readPhrases(byId("phrases"))[name];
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
let offered = null;
let resting = null;

function setPicture(parent, name) {
  const use = parent.querySelector("use");
  use.setAttribute("href", use.getAttribute("href").replace(/#.*/, `#${name}`));
}

export function showState(state, panel = "live") {
  page.dataset.state = state;
  for (const id of ["demo", "live", "result"]) byId(id).hidden = id !== panel;
  byId("once-more").hidden = byId("stuck").hidden = true;
  [button.hidden, byId("sign-in").hidden] = [state === "signed_out", state !== "signed_out"];
}

/** `icon` also sets the colour. Screen readers announce the sentence, but only when it changes. */
export function say(icon, name) {
  const [shown, spoken] = status.querySelectorAll("span");
  const sentence = phrase(name) ?? phrase("server_error");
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
  button.querySelector("span").textContent = phrase(name);
  offered = action;
  showButton();
}

/** The big button ignores presses for a moment, and so does Skip. */
export function restButton() {
  clearTimeout(resting);
  resting = setTimeout(() => {
    resting = null;
    showButton();
  }, REST_MS);
  showButton();
}

function showButton() {
  button.setAttribute("aria-disabled", String(!offered || resting !== null));
  button.classList.toggle("offered", Boolean(offered));
  byId("skip")?.setAttribute("aria-disabled", String(resting !== null));
}

page.addEventListener("click", (event) => event.target.closest("#skip[aria-disabled=true]") && event.preventDefault());
button.onclick = () => {
  if (!offered || resting !== null) return;
  restButton();
  offered();
};

// The space bar presses the big button, unless the focus is on something that it works already.
document.addEventListener("keydown", (event) => {
  if (event.key !== " " || event.target.closest("button, dialog, summary, video, textarea, [type=text], [type=checkbox]")) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});
