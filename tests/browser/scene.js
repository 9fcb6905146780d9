// The browser's half of scenes.py: a camera and a microphone that keep a clock of their own.
(() => {
  const [RATE, PIECE, FRAME_S] = [16_000, 1024, 0.04];
  const LEAD_S = 0.6; // of rest before the cue, which is enough for the server to ask for the word
  const LATENCY_S = 0.02; // which the page takes off the sound's times

  const canvas = document.createElement("canvas");
  const { drawImage } = CanvasRenderingContext2D.prototype;
  let [scene, shown, camera, wantsFrame, microphone] = [];
  let [isFilming, awaitsMicrophone] = [false, false];

  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

  async function load() {
    const { pictures, times, sound, room } = await window.currentScene();
    scene = {
      pictures: await Promise.all(pictures.map((text) => createImageBitmap(new Blob([bytes(text)])))),
      times,
      sound: new Float32Array(bytes(sound).buffer),
      room: new Float32Array(bytes(room).buffer),
    };
    Object.assign(canvas, { width: scene.pictures[0].width, height: scene.pictures[0].height });
    show(0);
  }

  function show(index) {
    shown = scene.pictures[index];
    drawImage.call(canvas.getContext("2d"), shown, 0, 0);
  }

  /** The page times a piece by when it arrives, so it arrives on the scene's clock. */
  function hear(number, sound) {
    const samples = Float32Array.from({ length: PIECE }, (_, index) => {
      const at = number * PIECE + index;
      return sound[at - LEAD_S * RATE] ?? scene.room[at % scene.room.length];
    });
    const end = ((number + 1) * PIECE + 0.01) / RATE + LATENCY_S;
    performance.now = () => {
      delete performance.now; // only that one reading: the page's other timers keep the real clock
      return 1000 * end;
    };
    microphone?.({ data: { samples, end } });
    delete performance.now;
  }

  /** Each picture's time and index: the rest before, the scene, and then the rest after for ever. */
  function* frames({ times }) {
    for (let step = 0; step < Math.round(LEAD_S / FRAME_S); step++) yield [step * FRAME_S, 0];
    for (const [index, time] of times.entries()) yield [LEAD_S + time, index];
    window.scene.isPlayed = true;
    for (let step = 1; ; step++) yield [LEAD_S + times.at(-1) + step * FRAME_S, times.length - 1];
  }

  /** Never faster than life. It ends when the page asks for no more frames. */
  async function film() {
    [isFilming, window.scene.isPlayed] = [true, false];
    while (awaitsMicrophone) await sleep(10);
    let [began, pieces] = [performance.now(), 0];
    for (const [time, index] of frames(scene)) {
      if (time === LEAD_S) {
        while (document.querySelector("#practice").dataset.state === "ready") await sleep(10);
        began = performance.now() - 1000 * time;
      }
      await sleep(began + 1000 * time - performance.now());
      while (((pieces + 1) * PIECE) / RATE <= time) hear(pieces++, scene.sound);
      show(index);
      const callback = wantsFrame;
      wantsFrame = null;
      callback(performance.now(), { captureTime: 1000 * time });
      if (!wantsFrame) break;
    }
    isFilming = false;
    show(0);
  }

  navigator.mediaDevices.getUserMedia = async (wanted) => {
    if (wanted.audio) {
      awaitsMicrophone = true;
      return new AudioContext().createMediaStreamDestination().stream;
    }
    await load();
    return (camera = canvas.captureStream());
  };

  const { requestVideoFrameCallback } = HTMLVideoElement.prototype;
  HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
    if (!camera || this.srcObject !== camera) return requestVideoFrameCallback.call(this, callback);
    wantsFrame = callback;
    if (!isFilming) film();
  };

  // The video element may be a frame behind, so the page's pictures are made from the scene's own.
  CanvasRenderingContext2D.prototype.drawImage = function (source, ...place) {
    drawImage.call(this, camera && source.srcObject === camera ? shown : source, ...place);
  };

  window.AudioWorkletNode = class extends GainNode {
    constructor(context) {
      super(context);
    }

    port = {
      set onmessage(callback) {
        [microphone, awaitsMicrophone] = [callback, false];
      },
    };
  };

  let idlePieces = 0;
  setInterval(() => {
    if (!scene || isFilming) return;
    show(0);
    hear(idlePieces++, []);
  }, (1000 * PIECE) / RATE);

  window.scene = { load, isPlayed: false };
})();
