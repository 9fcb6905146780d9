// Record, rule, record again, without leaving the page or reopening the camera.

import { submitInPlace } from "./forms.js";
import { keep } from "./kept.js";
import { Recorder } from "./recorder.js";
import { send } from "./sending.js";

const UNUSABLE = 422; // the take was logged, and sending it again would change nothing
const studio = document.getElementById("studio");
const ruling = document.getElementById("ruling");
const takeForm = () => document.querySelector("#prompt [name=reference]")?.form;

const recorder = new Recorder(studio.querySelector(".recorder"), (video) => {
  const body = new FormData(takeForm());
  body.set("video", video);
  deliver(takeForm().action, body);
});

async function deliver(address, body) {
  recorder.button.disabled = true;
  recorder.say(recorder.phrases.checking);
  const { text, error, status } = await send(address, body, { onOffline: (sentence) => recorder.say(sentence) });
  recorder.button.disabled = false;
  recorder.say(status === UNUSABLE ? error : "");
  if (error) {
    if (status !== UNUSABLE) keep(studio, { error, resend: () => deliver(address, body) });
    return recorder.button.focus();
  }
  studio.hidden = true;
  ruling.innerHTML = text;
  ruling.focus({ preventScroll: true });
}

function backToCamera() {
  ruling.replaceChildren();
  studio.hidden = !takeForm();
  recorder.button.focus({ preventScroll: true });
}

ruling.addEventListener("click", (event) => event.target.closest("[data-again]") && backToCamera());
ruling.addEventListener("submit", async (event) => {
  const { isSaved, page } = await submitInPlace(event);
  if (!isSaved) return;
  for (const id of ["prompt", "tally"]) document.getElementById(id).replaceWith(page.getElementById(id));
  backToCamera();
});

if (takeForm()) recorder.open();
