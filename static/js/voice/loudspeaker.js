// Everything that a page plays aloud goes through here, so that no take records it.

const FADING_MS = 500; // for a wireless loudspeaker's delay and the room's echo; a guess

const sounding = new Set();
let quietAt = 0;

export function unmute(media) {
  sounding.add(media);
  media.muted = false;
}

export function mute(media) {
  media.muted = true;
  if (sounding.delete(media)) quietAt = performance.now() + FADING_MS;
}

/** Milliseconds until the microphone can no longer hear the page, at the least. */
export function untilQuiet() {
  return sounding.size ? FADING_MS : Math.max(quietAt - performance.now(), 0);
}

// A hidden page gets no screen frames, so its players would not stop at the end of the word.
document.addEventListener("visibilitychange", () => document.hidden && sounding.forEach(mute));
