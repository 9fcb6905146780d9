// "Which word?": plays the clip, notes whether it was seen or heard, and takes the answer.

import { Example } from "../practice/example.js";

const LOOK_MS = 600; // before a press is taken, so that a double press does not reach the next page

const byId = (id) => document.getElementById(id);
const [figure, controls, form] = ["example", "watching", "answering"].map(byId);
const video = figure.querySelector("video");
const example = new Example(figure, controls, byId("no-example"));
example.shown = true;

if (form) {
  const buttons = [...form.querySelectorAll("button")];
  const isCovered = () => controls.querySelector(".listening:not([hidden]) [value=first]:checked");
  let [wasSeen, wasHeard, isOpen] = [false, false, false];

  const open = () => {
    isOpen = true;
    buttons.forEach((button) => button.removeAttribute("aria-disabled"));
  };
  // The figure is marked each time that a picture of the clip is drawn.
  let opening = null;
  new MutationObserver(() => {
    wasSeen ||= !isCovered();
    opening ??= setTimeout(open, LOOK_MS);
  }).observe(figure, { attributeFilter: ["data-shows"] });
  video.addEventListener("timeupdate", () => (wasHeard ||= !video.muted && !video.paused));

  form.onsubmit = (event) => {
    if (!isOpen) event.preventDefault();
    form.elements.senses.value = wasSeen ? (wasHeard ? "both" : "lips") : "sound";
  };
  document.addEventListener("keydown", ({ key, ctrlKey, altKey, metaKey }) => {
    if (!(ctrlKey || altKey || metaKey)) buttons.find((button) => button.getAttribute("aria-keyshortcuts") === key)?.click();
  });
} else {
  const next = byId("next");
  next.onclick = () => !next.hasAttribute("aria-disabled");
  setTimeout(() => next.removeAttribute("aria-disabled"), LOOK_MS);
}
