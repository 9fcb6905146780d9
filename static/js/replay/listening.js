// Plays the sound of a stretch of a file, and reports where it is so that the lips can follow.

import { animate } from "../motion.js";
import { mute, unmute } from "../voice/loudspeaker.js";

/** Calls `onTime(seconds)` as it plays, then `onEnd(failed)`. Returns a function that stops it. */
export function playSound(audio, { source, start, end, speed }, onTime, onEnd) {
  const address = source instanceof Blob ? URL.createObjectURL(source) : source;
  audio.src = `${address}#t=${start}`;
  unmute(audio);
  audio.playbackRate = speed;
  audio.play().catch((error) => error.name === "AbortError" || onEnd(true));
  const stop = animate(() => {
    if (audio.ended || audio.currentTime >= end) onEnd(false);
    else onTime(Math.max(audio.currentTime, start));
  });
  return () => {
    stop();
    audio.pause();
    mute(audio);
    if (source instanceof Blob) URL.revokeObjectURL(address);
  };
}
