// A take's sound as a file that an <audio> element plays. It never leaves the browser.

import { RATE } from "../voice/microphone.js";

const JITTER_S = 0.03; // a piece that starts this near the last one's end is joined to it

/** `pieces` are { time, bytes }: 16-bit samples, and their start in seconds of the file. */
export function waveFile(pieces) {
  const parts = [];
  let length = 0; // in samples
  for (const { time, bytes } of pieces) {
    const gap = Math.round(time * RATE) - length;
    const shift = length && Math.abs(gap) < JITTER_S * RATE ? 0 : gap;
    const added = shift > 0 ? [new Uint8Array(2 * shift), bytes] : [bytes.subarray(-2 * shift)];
    parts.push(...added);
    for (const part of added) length += part.length / 2;
  }
  const size = 2 * length;
  const format = [Uint32Array.of(16), Uint16Array.of(1, 1), Uint32Array.of(RATE, 2 * RATE), Uint16Array.of(2, 16)];
  const header = ["RIFF", Uint32Array.of(36 + size), "WAVEfmt ", ...format, "data", Uint32Array.of(size)];
  return new Blob([...header, ...parts], { type: "audio/wav" });
}
