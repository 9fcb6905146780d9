// <lip-replay>: two mouths, aligned in time. The attempt keeps its own pace and the other follows.

import { animate, prefersStillness } from "../motion.js";
import { STEPS_A_SECOND, drawMouth, drawOutline, shapeAt } from "../mouth.js";
import { drawCurves } from "./curves.js";
import { filmFromPictures, filmFromVideo } from "./film.js";
import { playSound } from "./listening.js";
import { drawVoices } from "./voice.js";

const REST_STEPS = 12; // between one showing and the next
const RETRY_MS = 2000;
const PATIENCE_MS = 70_000; // longer than the server gives a worker
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const stepOf = (mouth, time) => (time - mouth.start) * STEPS_A_SECOND;

/** The reference's time that goes with the attempt's. Outside the speech both run at one pace. */
function aligned(pairs, time) {
  const next = pairs.findIndex(([at]) => at > time);
  const [from, to] = next === 0 ? [pairs[0]] : next < 0 ? [pairs.at(-1)] : [pairs[next - 1], pairs[next]];
  const pace = to ? (to[1] - from[1]) / (to[0] - from[0]) : 1;
  return from[1] + (time - from[0]) * pace;
}

class LipReplay extends HTMLElement {
  #data = null;
  #films = {};
  #cursors = [];
  #step = 0;
  #exampleAt = null; // in seconds, while the example is held apart from the alignment
  #stop = null;
  #retry = null;

  connectedCallback() {
    this.onclick = ({ target }) => this.#act(target.closest("[data-do]")?.dataset.do);
    this.#part("[type=range]").oninput = ({ target }) => this.#hold(target.valueAsNumber);
    this.#part("[data-part=outline]").onchange = () => this.#draw();
    this.#load();
  }

  disconnectedCallback() {
    clearTimeout(this.#retry);
    this.#pause();
  }

  /**
   * Stops on the middle of a stretch of the attempt, given in seconds, with the outline on.
   * The example stops where it makes the shape that a hint of this `kind` names.
   */
  showMoment(start, end, kind) {
    if (!this.#data) return;
    this.#part("[data-part=outline]").checked = true;
    this.#hold(Math.round(stepOf(this.#data.attempt, (start + end) / 2)), this.#data.shown_at[kind]);
    this.scrollIntoView({ block: "nearest" });
  }

  #part(selector) {
    return this.querySelector(selector);
  }

  get #last() {
    return this.#data.attempt.shapes.length - 1;
  }

  async #load() {
    clearTimeout(this.#retry);
    const response = await fetch(this.dataset.source, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
    const data = response?.ok ? await response.json().catch(() => null) : null;
    if (this.#data) return; // the button and the timer both asked
    this.#part("[data-part=failure]").hidden = Boolean(data);
    if (!data) {
      // What the server refused waits for the button. What the network lost is asked for again.
      const wasLost = !response || (response.ok && !response.redirected);
      if (wasLost && this.isConnected) this.#retry = setTimeout(() => this.#load(), RETRY_MS);
      return;
    }
    this.#data = data;
    this.toggleAttribute("data-alone", Boolean(this.#data.is_alone));
    if (this.#data.is_alone) this.#part("[data-part=outline]").checked = false;
    this.#part("[type=range]").max = this.#last;
    this.#markUp();
    this.#markUpVoices();
    this.#draw();
    if (this.isConnected && !prefersStillness()) this.#play();
    await Promise.all(["attempt", "reference"].map((side) => this.#loadFilm(side)));
    this.dataset.ready = "";
    if (!this.#films.attempt && this.#data.attempt.is_coming) await this.#awaitVideo();
    this.#part("[data-part=drawn]").hidden = Boolean(this.#films.attempt);
  }

  async #awaitVideo() {
    this.#part("[data-part=coming]").hidden = false;
    while (this.isConnected && this.#data.attempt.is_coming) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      const response = await fetch(this.dataset.source).catch(() => null);
      if (response) this.#data = await response.json().catch(() => this.#data);
      if (response && (!response.ok || response.redirected)) break;
    }
    await this.#loadFilm("attempt");
    this.#part("[data-do=hear-attempt]").hidden = !(this.#data.attempt.voice && this.#soundOf("attempt"));
    this.#part("[data-part=coming]").hidden = true;
  }

  // A page that has just recorded the attempt sets `pictures`, so that nothing waits for a video.
  async #loadFilm(side) {
    const mouth = this.#data[side];
    try {
      if (side === "attempt" && this.pictures?.length) this.#films[side] = await filmFromPictures(mouth, this.pictures);
      else if (mouth.video) this.#films[side] = await filmFromVideo(mouth);
    } catch {
      // The drawn lips stay.
    }
    this.#part(`[data-side=${side}]`).dataset.shows = this.#films[side] ? "video" : "drawing";
    this.#draw();
  }

  #markUp() {
    const { attempt, times, differed } = this.#data;
    const share = (time) => clamp(stepOf(attempt, time) / this.#last, 0, 1);
    const shares = times.map(([time]) => share(time));
    this.#cursors = [...this.querySelectorAll("[data-curve]")].map((svg) =>
      drawCurves(svg, shares, this.#data[svg.dataset.curve], differed?.map(share)),
    );
    let where = "nowhere";
    if (differed) {
      const along = ((differed[0] + differed[1]) / 2 - times[0][0]) / (times.at(-1)[0] - times[0][0]);
      where = along < 1 / 3 ? "start" : along > 2 / 3 ? "end" : "middle";
    }
    this.#part(`[data-differed=${where}]`).hidden = false;
    for (const moment of this.querySelectorAll(".moment")) {
      const [from, to] = [share(moment.dataset.start), share(moment.dataset.end)];
      moment.style.left = `${50 * (from + to)}%`;
      moment.style.width = `${100 * (to - from)}%`;
    }
  }

  /** The attempt's step that goes with a time of either side. */
  #stepAt(side, time) {
    const { attempt, times } = this.#data;
    return stepOf(attempt, side === "attempt" ? time : aligned(times.map(([own, other]) => [other, own]), time));
  }

  #markUpVoices() {
    const sides = ["attempt", "reference"]
      .map((side) => ({ side, voice: this.#data[side].voice, share: (time) => this.#stepAt(side, time) / this.#last }))
      .filter(({ voice }) => voice);
    if (!sides.length) return;
    this.dataset.hasVoice = "";
    for (const figure of this.querySelectorAll("[data-part=voice]")) {
      figure.hidden = false;
      this.#cursors.push(drawVoices(figure.querySelector("svg"), sides));
    }
    for (const { side } of sides) this.#part(`[data-do=hear-${side}]`).hidden = !this.#soundOf(side);
    this.#part("[data-part=synthetic]").hidden = !this.#data.reference.sound;
    this.#part("[data-part=no-sound]").hidden = Boolean(this.#data.reference.voice);
  }

  // A page that has just recorded the attempt sets `sound`, a Blob, so the server need not keep it.
  #soundOf(side) {
    const { video, sound, is_silent: isSilent } = this.#data[side];
    return (side === "attempt" && this.sound) || (isSilent ? null : (video ?? sound));
  }

  #hear(side) {
    const { start, shapes } = this.#data[side];
    const stretch = { source: this.#soundOf(side), start, end: start + shapes.length / STEPS_A_SECOND, speed: Number(this.#part(".speeds :checked").value) };
    const follow = (time) => {
      this.#step = clamp(this.#stepAt(side, time), 0, this.#last);
      this.#draw();
    };
    this.#pause();
    this.dataset.playing = "";
    this.#stop = playSound(this.#part("audio"), stretch, follow, (failed) => {
      this.#part("[data-part=unheard]").hidden = !failed;
      this.#pause();
    });
  }

  #act(action) {
    if (action === "load") this.#load();
    if (!this.#data) return;
    if (action === "play") this.#stop ? this.#pause() : this.#play();
    if (action?.startsWith("hear-")) this.#hear(action.slice("hear-".length));
    if (action === "back") this.#hold(this.#shownStep - 1);
    if (action === "on") this.#hold(this.#shownStep + 1);
  }

  #play() {
    this.#exampleAt = null;
    this.dataset.playing = "";
    this.#stop = animate((seconds) => {
      const [speed, before] = [Number(this.#part(".speeds :checked").value), this.#shownStep];
      this.#step += seconds * STEPS_A_SECOND * (this.#step > this.#last ? 1 : speed);
      if (this.#step > this.#last + REST_STEPS) this.#step = 0;
      if (speed < 1 || this.#shownStep !== before) this.#draw();
    });
  }

  #pause() {
    this.#stop?.();
    this.#stop = this.#exampleAt = null;
    delete this.dataset.playing;
  }

  #hold(step, exampleAt) {
    if (!this.#data) return;
    this.#pause();
    this.#exampleAt = exampleAt;
    this.#step = clamp(step, 0, this.#last);
    this.#draw();
  }

  get #shownStep() {
    return Math.min(Math.round(this.#step), this.#last);
  }

  #draw() {
    if (!this.#data) return;
    const { attempt, reference, times } = this.#data;
    const step = Math.min(this.#step, this.#last);
    const matching = stepOf(reference, this.#exampleAt ?? aligned(times, attempt.start + step / STEPS_A_SECOND));
    this.#drawSide("reference", matching);
    const canvas = this.#drawSide("attempt", step);
    if (this.#part("[data-part=outline]").checked) drawOutline(canvas, shapeAt(reference.shapes, matching));
    // A slider that moves under a screen reader's focus is read out without end.
    const slider = this.#part("[type=range]");
    if (!this.#stop || document.activeElement !== slider) slider.value = this.#shownStep;
    this.#cursors.forEach((move) => move(step / this.#last));
  }

  #drawSide(side, step) {
    const [canvas, film] = [this.#part(`[data-side=${side}]`), this.#films[side]];
    if (film) {
      const context = canvas.getContext("2d");
      context.resetTransform();
      context.clearRect(0, 0, canvas.width, canvas.height);
      context.drawImage(film[clamp(Math.round(step), 0, film.length - 1)], 0, 0, canvas.width, canvas.height);
    } else {
      drawMouth(canvas, shapeAt(this.#data[side].shapes, step));
    }
    return canvas;
  }
}

customElements.define("lip-replay", LipReplay);
