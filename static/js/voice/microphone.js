// The microphone, as pieces of sound that are timed on the same clock as the camera's pictures.

import { whenLasting } from "../lasting.js";

export const RATE = 16_000;

const USUAL_LATENCY_S = 0.02; // where the browser does not tell its microphone's
const ASLEEP_MS = 1500; // a guess
const CLOCK_PIECES = 8;
const FILTERS = [
  { type: "highpass", frequency: 50 },
  { type: "lowpass", frequency: 7000 },
  { type: "lowpass", frequency: 7000 },
];

/** Unprocessed: gain control would hide a soft voice, and noise suppression a long vowel. */
export function openMicrophone() {
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  return navigator.mediaDevices.getUserMedia({ audio });
}

export function toBytes(samples) {
  const bytes = new DataView(new ArrayBuffer(2 * samples.length));
  samples.forEach((sample, index) => bytes.setInt16(2 * index, Math.round(32767 * Math.max(-1, Math.min(sample, 1))), true));
  return new Uint8Array(bytes.buffer);
}

export class Microphone {
  #listener;
  #context = null;
  #source = null;
  #isWanted = false;
  #lags = [];
  #hasNewSound = false;

  /** `listener` has sound(start, samples), with `start` as performance.now() counts, lost() and asleep(boolean). */
  constructor(listener) {
    this.#listener = listener;
    whenLasting(() => this.#isAsleep(), ASLEEP_MS, (isAsleep) => listener.asleep(isAsleep));
    // Browsers suspend sound before the first press, and after a call or a sleep. Only a press wakes it.
    for (const press of ["pointerup", "touchend", "keydown"]) addEventListener(press, () => this.#wake(), { capture: true });
  }

  #isAsleep() {
    const hasNewSound = this.#hasNewSound;
    this.#hasNewSound = false;
    return !hasNewSound && this.#context !== null && this.#context.state !== "running";
  }

  #wake() {
    this.#context?.resume().catch(() => {});
  }

  /** Call it again to wake a microphone that the browser put to sleep, or to try a lost one. */
  async start() {
    if (this.#isWanted) return this.#wake();
    this.#isWanted = true;
    try {
      await this.#connect(await openMicrophone());
    } catch {
      this.#lose();
    }
  }

  async #connect(stream) {
    const [track] = stream.getAudioTracks();
    const context = (this.#context = new AudioContext());
    this.#source = context.createMediaStreamSource(stream);
    context.onstatechange = () => (this.#lags = []); // its clock stands still while it sleeps
    track.onended = () => this.#lose();
    await context.audioWorklet.addModule(new URL("worklet.js", import.meta.url));
    const pieces = new AudioWorkletNode(context, "pieces", { channelCount: 1, channelCountMode: "explicit" });
    const latency = track.getSettings().latency || USUAL_LATENCY_S;
    pieces.port.onmessage = ({ data }) => this.#pass(data.samples, data.end, latency);
    const filters = FILTERS.map((options) => new BiquadFilterNode(context, options));
    // The worklet's output is silent. It is joined to the loudspeaker so that every browser runs it.
    [this.#source, ...filters, pieces, context.destination].reduce((from, to) => from.connect(to));
    this.#wake();
  }

  // A busy page gets its pieces late, never early. So the least lag lately ties the two clocks.
  #pass(samples, end, latency) {
    this.#hasNewSound = true;
    this.#lags = [...this.#lags.slice(1 - CLOCK_PIECES), performance.now() - 1000 * end];
    this.#listener.sound(Math.min(...this.#lags) + 1000 * (end - samples.length / RATE - latency), samples);
  }

  stop() {
    this.#source?.mediaStream.getTracks().forEach((track) => track.stop());
    this.#context?.close().catch(() => {});
    [this.#context, this.#source, this.#isWanted, this.#lags] = [null, null, false, []];
  }

  #lose() {
    this.stop();
    this.#listener.lost();
  }
}
