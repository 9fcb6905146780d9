// The learner's camera: shown as in a mirror, and turned into small JPEG pictures for the server.

import { isMuted, openCamera } from "../camera.js";

const GLANCE_SIDE = 640; // the longer side of a preview picture
const WHOLE_SIDE = 480; // and of a take, when the face has not been found
const TAKE_SIDE = 208; // of the square around the face that a take is made of; the tracker sees 192
const FACE_SIZES = 2.9; // the side of that square
const MOUTH_SIZES = 0.55; // a resting mouth's width in face sizes: the median of the starters' tracks
const MOST_ZOOM = 6;
const MOST_RATE = 25;
const SET_BACK_SECONDS = 0.25; // a camera's clock that goes back further has been set; the take goes on
const PICTURE_BYTES = 3500; // just under 1 Mbit/s at that rate, with the microphone
const [LEAST_QUALITY, MOST_QUALITY] = [0.3, 0.85];

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Browsers put a colour profile in every JPEG. It is a tenth of a picture, and nothing reads it. */
function withoutProfile(jpeg) {
  for (let at = 2; jpeg.charCodeAt(at + 1) >> 4 === 0xe; ) {
    const next = at + 2 + 256 * jpeg.charCodeAt(at + 2) + jpeg.charCodeAt(at + 3);
    if (jpeg.startsWith("ICC_PROFILE", at + 4)) return jpeg.slice(0, at) + jpeg.slice(next);
    at = next;
  }
  return jpeg;
}

export class Mirror {
  /** Where the server last saw faces, in shares of the picture's width. Any may be the learner's. */
  faces = [];
  #video;
  #canvas = document.createElement("canvas");
  #context = this.#canvas.getContext("2d", { willReadFrequently: true });
  #quality = 0.55;
  #zoomedOn = null;
  #view = null;

  constructor(video) {
    this.#video = video;
    new ResizeObserver(() => this.#place()).observe(video);
  }

  get isOn() {
    return Boolean(this.#video.srcObject?.active);
  }

  /** Whether the camera is on, but muted or still without its first picture. */
  get isBlank() {
    return this.isOn && (isMuted(this.#video.srcObject) || this.#video.readyState < HTMLMediaElement.HAVE_CURRENT_DATA);
  }

  /** Throws as `openCamera` does. `onLost` is called if the camera goes away later. */
  async start(onLost) {
    if (!this.isOn) {
      this.#video.srcObject = await openCamera();
      this.#video.srcObject.getVideoTracks()[0].onended = onLost;
    }
    await this.#video.play();
  }

  /** Turns the camera off. */
  stop() {
    this.#video.srcObject?.getTracks().forEach((track) => track.stop());
    this.#video.srcObject = null;
  }

  /** One of the VIEWS of mouth.js. A face is shown at the place and scale of the example's. */
  set view(view) {
    this.#view = view;
    this.#place();
  }

  /** Closes in on a face. With null, shows all that the camera sees. */
  zoom(face) {
    const before = this.#zoomedOn;
    const moved = ["mouth_x", "mouth_y", "size"].some((name) => Math.abs(face?.[name] - before?.[name]) > face?.size / 10);
    if (face && before && !moved) return;
    this.#zoomedOn = face;
    this.#place();
  }

  #place() {
    const [video, face, view] = [this.#video, this.#zoomedOn, this.#view];
    const { clientWidth: width, clientHeight: height, videoWidth, videoHeight } = video;
    if (!width) return;
    if (!face || !videoWidth) return void (video.style.transform = "");
    const across = videoWidth * Math.max(width / videoWidth, height / videoHeight);
    const down = (across * videoHeight) / videoWidth;
    const mouth = MOUTH_SIZES * face.size;
    const scale = clamp(height / (view.height * mouth * across), 1, MOST_ZOOM);
    const within = (shift, side) => clamp(shift, (side / scale - side) / 2, (side - side / scale) / 2);
    const x = within((0.5 - face.mouth_x) * across, width);
    const y = within(down / 2 - (face.mouth_y + (view.top + view.height / 2) * mouth) * across, height);
    video.style.transform = `scale(${-scale}, ${scale}) translate(${x}px, ${y}px)`;
  }

  /** The whole picture, for advice on the camera. Null until there is one. */
  glance() {
    const { videoWidth: width, videoHeight: height } = this.#video;
    const scale = Math.min(GLANCE_SIDE / Math.max(width, height), 1);
    return width ? this.#jpeg([0, 0, width, height], scale, 0.4) : null;
  }

  /**
   * Calls `onPicture(seconds, jpeg, zero)` for the camera's frames, where `zero` is when the first
   * was taken, as performance.now() counts. Returns a function that stops it.
   */
  film(onPicture) {
    const crop = this.#crop();
    const smallest = Math.min(...this.faces.map((face) => this.#square(face)[2]));
    const longer = Math.max(crop[2], crop[3]);
    const scale = Math.min(this.faces.length ? TAKE_SIDE / smallest : WHOLE_SIDE / longer, GLANCE_SIDE / longer, 1);
    const bytes = PICTURE_BYTES * (this.faces.length > 1 ? 2 : 1);
    while (this.#quality > LEAST_QUALITY && this.#jpeg(crop, scale, this.#quality).length > bytes) {
      this.#quality -= 0.05;
    }
    let [stopped, first, due, latest, setBack] = [false, null, 0, 0, 0];
    const onFrame = (now, frame) => {
      if (stopped) return;
      this.#nextFrame(onFrame);
      const taken = frame?.captureTime ?? now;
      first ??= taken;
      const stamped = (taken - first) / 1000;
      if (stamped + setBack < latest - SET_BACK_SECONDS) setBack = latest + 1 / MOST_RATE - stamped;
      const time = stamped + setBack;
      latest = Math.max(latest, time);
      if (time < due) return;
      due = Math.max(due + 1 / MOST_RATE, time + 0.01);
      const jpeg = this.#jpeg(crop, scale, this.#quality);
      // Small steps: a jump in quality would look like movement.
      const step = clamp(1 - jpeg.length / bytes, -0.1, 0.1) / 10;
      this.#quality = clamp(this.#quality + step, LEAST_QUALITY, MOST_QUALITY);
      onPicture(time, jpeg, first);
    };
    this.#nextFrame(onFrame);
    return () => (stopped = true);
  }

  #nextFrame(callback) {
    if (this.#video.requestVideoFrameCallback) this.#video.requestVideoFrameCallback(callback);
    else requestAnimationFrame(callback);
  }

  /** Left, top, width and height of the part of the picture that holds every face. */
  #crop() {
    if (!this.faces.length) return [0, 0, this.#video.videoWidth, this.#video.videoHeight];
    const squares = this.faces.map((face) => this.#square(face));
    const starts = [0, 1].map((axis) => Math.min(...squares.map((square) => square[axis])));
    const sides = starts.map((start, axis) => Math.max(...squares.map((square) => square[axis] + square[2])) - start);
    return [...starts, ...sides];
  }

  #square({ x, y, size }) {
    const { videoWidth: width, videoHeight: height } = this.#video;
    const side = Math.round(Math.min(FACE_SIZES * size * width, width, height));
    const corner = (centre, room) => Math.round(clamp(centre * width - side / 2, 0, room - side));
    return [corner(x, width), corner(y, height), side];
  }

  // toDataURL, because toBlob waits for an idle moment and may answer out of order.
  #jpeg(crop, scale, quality) {
    const [width, height] = crop.slice(2).map((side) => Math.round((side * scale) / 2) * 2);
    const canvas = this.#canvas;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#context.imageSmoothingQuality = "medium";
    this.#context.drawImage(this.#video, ...crop, 0, 0, width, height);
    const text = atob(canvas.toDataURL("image/jpeg", quality).split(",")[1]);
    return Uint8Array.from(withoutProfile(text), (letter) => letter.charCodeAt(0));
  }
}
