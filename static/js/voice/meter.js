// The live picture of the voice, in templates/practice/_meter.html: a bar as long as the sound is
// strong, which is solid while the sound has a pitch. It is a guide. The server gives the result.

import { RATE } from "./microphone.js";

const [LOWEST_HZ, HIGHEST_HZ] = [65, 800];
const LEAST_LIKENESS = 0.6; // of a sound to itself one period later
const [MUTED_DB, QUIETEST_DB, LOUDEST_DB, ABOVE_ROOM_DB] = [-85, -60, -10, 6];
const [ROOM_PIECES, MUTED_PIECES, HOLD_PIECES] = [150, 16, 3]; // a piece lasts 64 ms

function product(samples, lag) {
  let sum = 0;
  for (let index = lag; index < samples.length; index++) sum += samples[index] * samples[index - lag];
  return sum / (samples.length - lag);
}

/** A rumble is like itself at every short lag. A voice is unlike itself first, then like again. */
function hasPitch(samples) {
  const power = product(samples, 0);
  let hasDipped = false;
  for (let lag = 1; lag <= RATE / LOWEST_HZ; lag++) {
    const likeness = product(samples, lag) / power;
    hasDipped ||= likeness < 0;
    if (hasDipped && lag >= RATE / HIGHEST_HZ && likeness > LEAST_LIKENESS) return true;
  }
  return false;
}

export class Meter {
  #root;
  #levels = [];
  #held = 0;

  constructor(root) {
    this.#root = root;
  }

  show(samples) {
    const level = 10 * Math.log10(product(samples, 0) + 1e-12);
    this.#levels = [...this.#levels.slice(1 - ROOM_PIECES), level];
    const heard = this.#levels.filter((value) => value > MUTED_DB).sort((a, b) => a - b);
    const hasSilence = heard.length < 0.9 * this.#levels.length;
    const room = hasSilence ? MUTED_DB : heard[Math.floor(heard.length / 10)];
    this.#held = level > room + ABOVE_ROOM_DB && hasPitch(samples) ? HOLD_PIECES : Math.max(this.#held - 1, 0);
    const isMuted = this.#levels.length >= MUTED_PIECES && Math.max(...this.#levels.slice(-MUTED_PIECES)) < MUTED_DB;
    const strength = (level - QUIETEST_DB) / (LOUDEST_DB - QUIETEST_DB);
    this.#draw(isMuted ? "muted" : this.#held ? "heard" : "silent", Math.max(0, Math.min(strength, 1)));
  }

  rest() {
    this.#draw("silent", 0);
  }

  asleep() {
    this.#draw("asleep", 0);
  }

  lost() {
    this.#levels = [];
    this.#draw("not_checked", 0);
  }

  #draw(state, strength) {
    this.#root.hidden = false;
    this.#root.dataset.voice = state;
    for (const label of this.#root.querySelectorAll("[data-when]")) label.hidden = label.dataset.when !== state;
    const bar = this.#root.querySelector("[role=meter]");
    bar.style.setProperty("--strength", strength.toFixed(2));
    bar.setAttribute("aria-valuenow", Math.round(100 * strength));
  }
}
