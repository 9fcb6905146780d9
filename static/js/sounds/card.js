// <sound-card>: one sound made slowly, again and again, from the front and from the side.

import { mix } from "../outlines.js";
import { animate, prefersStillness } from "../motion.js";
import { VIEWS, drawMouth } from "../mouth.js";
import { frontShape } from "./front.js";
import { POSES } from "./poses.js";
import { drawSide } from "./side.js";

const SECONDS = 3.6;

/** Eases from 0 to 1 as `share` goes from `start` to `end`. */
function ramp(share, start, end) {
  const along = Math.min(Math.max((share - start) / (end - start), 0), 1);
  return along * along * (3 - 2 * along);
}

/** The mouth takes its pose, makes the sound, bursts or glides if the sound does, and rests. */
function momentOf({ poses, manner, voiced }, share) {
  const [first, second] = poses.split(" ").map((name) => POSES[name]);
  const isBurst = manner === "stop" || manner === "affricate";
  const last = second ?? (isBurst ? POSES.mid_central : first);
  const onward = isBurst ? ramp(share, 0.5, 0.56) : ramp(share, 0.42, 0.68);
  const posed = ramp(share, 0.02, 0.18) - ramp(share, 0.88, 1);
  const sounding = ramp(share, 0.18, 0.24) - ramp(share, 0.82, 0.88);
  return {
    pose: mix(POSES.rest, mix(first, last, onward), posed),
    next: second && !isBurst && onward < 1 && posed === 1 ? second : null,
    nose: manner === "nasal" ? posed : 0,
    air: sounding,
    voice: voiced === undefined ? 0 : sounding,
    isStopped: isBurst && onward < 0.3,
    passesSides: manner === "lateral",
    seconds: share * SECONDS,
  };
}

class SoundCard extends HTMLElement {
  #slider = null;
  #stop = null;

  connectedCallback() {
    this.#slider = this.querySelector("[type=range]");
    this.#slider.oninput = () => this.#hold();
    this.querySelector("[data-do=play]").onclick = () => (this.#stop ? this.#hold() : this.#play());
    this.#hold();
    if (!prefersStillness()) this.#play(0);
  }

  disconnectedCallback() {
    this.#stop?.();
  }

  #hold() {
    this.#stop?.();
    this.#stop = null;
    delete this.dataset.playing;
    this.#draw(this.#slider.valueAsNumber / 100);
  }

  #play(share = this.#slider.valueAsNumber / 100) {
    this.dataset.playing = "";
    this.#stop = animate((seconds) => {
      share = (share + seconds / SECONDS) % 1;
      // A slider that moves under a screen reader's focus is read out without end.
      if (document.activeElement !== this.#slider) this.#slider.value = 100 * share;
      this.#draw(share);
    });
  }

  #draw(share) {
    const moment = momentOf(this.dataset, share);
    drawSide(this.querySelector(".side"), moment);
    drawMouth(this.querySelector("canvas"), frontShape(moment.pose), VIEWS.square);
  }
}

customElements.define("sound-card", SoundCard);
