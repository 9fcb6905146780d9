// The practice page's microphone: the live picture, a take's sound, and the voice's own result.
// Where the microphone is not chosen the page has no meter, and the browser is never asked for it.

import { untilQuiet } from "../voice/loudspeaker.js";
import { Meter } from "../voice/meter.js";
import { Microphone, toBytes } from "../voice/microphone.js";
import { byId } from "./screen.js";

const meter = byId("meter") && new Meter(byId("meter"));
const microphone = meter && new Microphone({ sound, lost, asleep });
let onSound = null;

function sound(start, samples) {
  byId("no-microphone").hidden = true;
  if (untilQuiet()) meter.rest(); // it would show the example's voice as the learner's
  else meter.show(samples);
  onSound?.(start, toBytes(samples));
}

function asleep(isAsleep) {
  byId("asleep-microphone").hidden = !isAsleep;
  if (isAsleep) meter.asleep();
}

function lost() {
  byId("no-microphone").hidden = false;
  meter.lost();
}

/** Nothing waits for it: the lips are practised whether or not it starts. */
export function startMicrophone() {
  microphone?.start();
}

export function stopMicrophone() {
  microphone?.stop();
}

/** Calls `callback(start, bytes)` for each piece of sound. Returns a function that stops it. */
export function listen(callback) {
  onSound = callback;
  return () => (onSound = null);
}

/** One of the results, or none. */
export function showVoice(voice) {
  for (const line of document.querySelectorAll("#voice [data-status]")) line.hidden = line.dataset.status !== voice;
}
