// The reference, in a loop: its video if it has one, or else the drawn face. It shows the mouth or the face.
// Each time it comes into view, its first showings may be aloud. The rest are silent.

import { animate, prefersStillness } from "../motion.js";
import { STEPS_A_SECOND, VIEWS, drawMouth, mouthContext, shapeAt } from "../mouth.js";
import { mute, unmute } from "../voice/loudspeaker.js";
import { remember } from "./remembered.js";

const REST_SECONDS = 0.5; // between one showing and the next
const RETRY_MS = 3000;
/** For each way of listening, the showings that come before the silent ones. */
const SHOWINGS = { first: ["sound", "both"], both: ["both"], watch: [] };

export class Example {
  mouth = null;
  #figure;
  #video;
  #canvas;
  #controls;
  #failure;
  #listening;
  #view = () => "mouth";
  #aloud = [];
  #step = 0;
  #rested = 0;
  #stop = null;
  #wanted = !prefersStillness();
  #shown = false;

  constructor(figure, controls, failure) {
    [this.#figure, this.#controls, this.#failure] = [figure, controls, failure];
    this.#video = figure.querySelector("video");
    this.#canvas = figure.querySelector("canvas");
    this.#video.onseeked = this.#video.onloadeddata = () => this.#draw();
    this.#listening = remember(controls.querySelector(".listening fieldset"));
    for (const views of controls.querySelectorAll(".views-of-face")) {
      this.#view = remember(views);
      views.onchange = () => this.mouth && this.#draw();
    }
    this.#video.onloadedmetadata = this.#video.onerror = () => this.#run();
    controls.querySelector("[data-do=hear]").onclick = () => this.#want(true, ["both"]);
    controls.querySelector(".listening").onchange = () => this.#want(true);
    controls.querySelector("[data-do=play]").onclick = () => this.#want(!this.#wanted);
    controls.querySelector(".speeds").onchange = () => this.#want(true);
    controls.querySelector(".speakers").onchange = () => this.#load();
    this.loaded = this.#load();
  }

  get referenceId() {
    return this.#speaker.value;
  }

  get view() {
    return VIEWS[this.#view()];
  }

  /** It rests while something else has the learner's eyes. */
  set shown(shown) {
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#run();
  }

  playSlowly() {
    this.#controls.querySelector(`.speeds [value="${this.#speed < 1 ? 0.25 : 0.5}"]`).checked = true;
    this.#want(true);
  }

  get #speaker() {
    return this.#controls.querySelector(".speakers :checked");
  }

  get #speed() {
    return Number(this.#controls.querySelector(".speeds :checked").value);
  }

  get #isFilmed() {
    return Boolean(this.mouth.video) && !this.#video.error;
  }

  /** Whether the video element keeps the time. For a drawn mouth it plays the computer's voice. */
  get #hasMedia() {
    return Boolean(this.mouth.video ?? this.mouth.sound) && !this.#video.error;
  }

  get #hasSound() {
    return this.#hasMedia && (Boolean(this.mouth.sound) || "hasSound" in this.#speaker.dataset);
  }

  async #load() {
    const speaker = this.#speaker;
    if (!speaker.dataset.source) return; // the word has no example
    const mouth = await fetch(speaker.dataset.source)
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (speaker !== this.#speaker || !this.#figure.isConnected) return;
    this.#failure.hidden = Boolean(mouth);
    if (!mouth) return void setTimeout(() => this.#load(), RETRY_MS);
    if (mouth.is_sound_slow) {
      // The mouth does not wait for its voice.
      this.mouth = { ...mouth, sound: null };
      this.#run();
      fetch(mouth.sound, { method: "HEAD" }).then(({ ok }) => ok && speaker === this.#speaker && this.#show(mouth), () => {});
    } else {
      this.#show(mouth);
    }
  }

  #show(mouth) {
    if (!this.#figure.isConnected) return;
    this.mouth = mouth;
    if (mouth.video ?? mouth.sound) this.#video.src = mouth.video ?? mouth.sound;
    this.#run();
  }

  #want(wanted, aloud) {
    this.#wanted = wanted;
    this.#run(aloud);
  }

  #run(aloud = [...SHOWINGS[this.#listening()]]) {
    this.#stop?.();
    this.#rest();
    this.#figure.dataset.aloud = "";
    this.#controls.toggleAttribute("data-playing", this.#wanted);
    if (!this.mouth) return;
    this.#controls.querySelector(".listening").hidden = !this.#hasSound;
    this.#aloud = this.#hasSound ? aloud : [];
    this.#stop = this.#wanted && this.#shown ? animate((seconds) => this.#tick(seconds)) : null;
    if (this.#wanted || !this.#step) this.#rewind();
  }

  #rewind() {
    this.#step = this.#rested = 0;
    if (this.#hasMedia) {
      this.#video.currentTime = this.mouth.start;
      this.#video.playbackRate = this.#speed;
      if (this.#stop) this.#play(this.#aloud.shift());
    }
    this.#draw();
  }

  /** `aloud` is "sound" with the lips covered, "both", or nothing for a silent showing. */
  #play(aloud) {
    if (aloud && !document.hidden) unmute(this.#video);
    this.#figure.dataset.aloud = aloud ?? "";
    // Where a browser refuses sound unasked it plays silently. If it refuses that, the play button asks.
    this.#video.play().catch(({ name }) => name === "NotAllowedError" && this.#want(Boolean(aloud), []));
  }

  #rest() {
    this.#video.pause();
    mute(this.#video);
  }

  #tick(seconds) {
    if (this.#step >= this.mouth.shapes.length - 1 || (this.#hasMedia && this.#video.ended)) {
      this.#rest();
      this.#rested += seconds;
      if (this.#rested > REST_SECONDS) this.#rewind();
      return;
    }
    const before = this.#step;
    if (this.#hasMedia) this.#step = (this.#video.currentTime - this.mouth.start) * STEPS_A_SECOND;
    else this.#step += seconds * this.#speed * STEPS_A_SECOND;
    if (this.#step !== before) this.#draw();
  }

  #draw() {
    const { shapes, places, size } = this.mouth;
    if (!this.#isFilmed) {
      drawMouth(this.#canvas, shapeAt(shapes, this.#step), this.view);
    } else if (this.#video.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA) {
      const context = mouthContext(this.#canvas, this.view);
      context.clearRect(-9, -9, 18, 18); // the video may not reach the edges
      const [a, b, x, y] = places[Math.min(Math.max(Math.round(this.#step), 0), places.length - 1)];
      context.transform(a, b, -b, a, x, y);
      context.drawImage(this.#video, 0, 0, ...size);
    } else {
      return;
    }
    this.#figure.dataset.shows = this.#isFilmed ? "video" : "drawing";
  }
}
