// The camera of templates/_recorder.html: one button starts and stops a recording.

import { STALLED_MS, isMuted, openCamera } from "../camera.js";
import { whenLasting } from "../lasting.js";
import { readPhrases } from "../phrases.js";
import { guard } from "../unsent.js";
import { openMicrophone } from "../voice/microphone.js";

const LIMIT_MS = 60_000;

export class Recorder {
  #recording = null;
  #microphone = [];

  /** `onVideo` is called with a File for each recording. */
  constructor(root, onVideo) {
    this.root = root;
    this.onVideo = onVideo;
    this.button = root.querySelector("[data-toggle]");
    this.phrases = readPhrases(root.querySelector("template"));
    this.button.onclick = () => (this.#recording ? this.#recording.stop() : this.#start());
    this.voice = root.querySelector("[data-voice]");
    this.voice?.addEventListener("change", () => {
      this.#chooseSound();
      // After a click the space bar must record, and not undo the click.
      if (!this.voice.matches(":focus-visible")) this.button.focus({ preventScroll: true });
    });
    guard(() => this.isRecording, { quiet: true });
    whenLasting(() => isMuted(this.stream), STALLED_MS, (isStalled) => {
      this.say(isStalled ? this.phrases.stalled : this.isRecording ? this.phrases.recording : "");
    });
  }

  get isRecording() {
    return this.#recording !== null;
  }

  say(text) {
    this.root.querySelector("[role=status]").textContent = text;
  }

  async open() {
    try {
      this.stream = await openCamera();
    } catch (error) {
      return this.say(this.phrases[error.message] ?? this.phrases.busy);
    }
    const preview = this.root.querySelector("video");
    preview.srcObject = this.stream;
    await preview.play().catch(() => {}); // a preview that may not play does not stop a recording
    await this.#chooseSound();
    this.button.disabled = false;
    this.button.focus({ preventScroll: true }); // so that the space bar works
  }

  close() {
    for (const track of [...(this.stream?.getTracks() ?? []), ...this.#microphone]) track.stop();
    this.stream = null;
    this.button.disabled = true;
  }

  async #chooseSound() {
    const opened = this.voice?.checked ? await openMicrophone().catch(() => null) : undefined;
    this.#microphone.forEach((track) => track.stop());
    this.#microphone = opened?.getTracks() ?? [];
    if (opened === null) {
      this.voice.checked = false;
      this.say(this.phrases.no_microphone);
    }
  }

  #start() {
    const sound = this.voice?.checked ? this.#microphone : [];
    const recording = new MediaRecorder(new MediaStream([...this.stream.getTracks(), ...sound]), { videoBitsPerSecond: 2_000_000 });
    const pieces = [];
    const limit = setTimeout(() => recording.stop(), LIMIT_MS);
    recording.ondataavailable = (event) => pieces.push(event.data);
    recording.onstop = () => {
      clearTimeout(limit);
      this.#show(null);
      this.onVideo(new File(pieces, "recording", { type: pieces[0]?.type.split(";")[0] }));
    };
    recording.start();
    this.#show(recording);
  }

  #show(recording) {
    this.#recording = recording;
    if (this.voice) this.voice.disabled = this.isRecording;
    this.root.toggleAttribute("data-recording", this.isRecording);
    this.button.textContent = recording ? this.phrases.stop : this.phrases.record;
    this.say(recording ? this.phrases.recording : "");
  }
}
