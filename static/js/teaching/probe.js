// Goes from picture to picture without leaving the page, so that the camera stays open and a cut
// network costs no score.

import { moveOn, submitInPlace } from "./forms.js";
import { keep } from "./kept.js";
import { Recorder } from "./recorder.js";
import { send } from "./sending.js";

const REST_MS = 400; // or the second half of a double press would score a picture that no one saw
const UNUSABLE = 422; // the take was logged, and sending it again would change nothing
const camera = document.getElementById("camera");
const scoreForm = () => document.getElementById("score");
let filming = Promise.resolve(); // until the take under way is stored
let filmed = null;
let isScoring = false;

const recorder = new Recorder(camera.querySelector(".recorder"), (video) => {
  const body = new FormData();
  body.set("csrfmiddlewaretoken", scoreForm().elements.csrfmiddlewaretoken.value);
  body.set("video", video);
  filming = deliver(scoreForm().dataset.take, body);
  filmed?.();
});

async function deliver(address, body) {
  recorder.button.disabled = true;
  recorder.say(recorder.phrases.checking);
  const { error, status } = await send(address, body, { onOffline: (sentence) => recorder.say(sentence) });
  recorder.button.disabled = !recorder.stream;
  recorder.say(error ? (status === UNUSABLE ? error : "") : camera.dataset.saved);
  if (error && status !== UNUSABLE) keep(camera, { error, resend: () => (filming = deliver(address, body)) });
  recorder.button.focus({ preventScroll: true });
  return error;
}

/** A score ends a recording, and waits for it, so that it is the score of that take. */
async function finishFilming() {
  if (recorder.isRecording) {
    await new Promise((resolve) => {
      filmed = resolve;
      recorder.button.click();
    });
  }
  const error = await filming;
  filming = Promise.resolve();
  return error;
}

function show(fresh, url) {
  const buttons = fresh.querySelectorAll("#score button");
  for (const button of buttons) button.disabled = true;
  setTimeout(() => buttons.forEach((button) => (button.disabled = false)), REST_MS);
  fresh.querySelector("details").open = scoreForm().querySelector("details").open;
  document.getElementById("asked").replaceWith(fresh);
  history.replaceState(null, "", url);
  (camera.open && recorder.stream ? recorder.button : fresh).focus({ preventScroll: true });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id !== "score") return;
  event.preventDefault();
  if (isScoring) return;
  isScoring = true;
  const wasRecording = recorder.isRecording;
  const error = await finishFilming();
  const wouldLoseIt = error && wasRecording && !event.submitter.value; // neither a take nor a score
  const { isSaved, page, url } = wouldLoseIt ? {} : await submitInPlace({ target: form, submitter: event.submitter, preventDefault() {} });
  isScoring = false;
  if (!isSaved) return;
  const fresh = page.getElementById("asked");
  if (!fresh) return moveOn(form, url);
  fresh.prepend(...page.querySelectorAll("main > .notice"));
  if (recorder.stream && !error) recorder.say("");
  show(fresh, url);
});

camera.addEventListener("toggle", () => {
  if (camera.open) return recorder.open().then(() => camera.open || recorder.close());
  if (recorder.isRecording) recorder.button.click();
  recorder.close();
});
