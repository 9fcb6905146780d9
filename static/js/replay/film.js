// A mouth's pictures, one for each of its shapes. With these in memory a replay can follow any
// alignment and step exactly, which a playing video cannot.

import { STEPS_A_SECOND, mouthContext } from "../mouth.js";

const WIDTH = 320;
const PATIENCE_MS = 20_000;

const timeOf = (mouth, step) => mouth.start + step / STEPS_A_SECOND;

function cutOut(picture, mouth, step) {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: WIDTH * 0.75 });
  const context = mouthContext(canvas);
  const [a, b, x, y] = mouth.places[step];
  context.transform(a, b, -b, a, x, y);
  context.drawImage(picture, 0, 0, ...mouth.size);
  return canvas;
}

function event(video, name) {
  return new Promise((resolve, reject) => {
    video[`on${name}`] = resolve;
    video.onerror = reject;
    setTimeout(reject, PATIENCE_MS);
  });
}

export async function filmFromVideo(mouth) {
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, preload: "auto" });
  try {
    const loaded = event(video, "loadeddata");
    video.src = mouth.video;
    video.play().catch(() => {}); // an iPad loads no picture until it is asked to play
    await loaded;
    video.pause();
    const film = [];
    for (const step of mouth.shapes.keys()) {
      const found = event(video, "seeked");
      video.currentTime = timeOf(mouth, step + 0.5);
      await found;
      film.push(cutOut(video, mouth, step));
    }
    return film;
  } finally {
    video.removeAttribute("src");
    video.load();
  }
}

/** `pictures` are { time, jpeg } on the track's time line, as the camera took them. */
export function filmFromPictures(mouth, pictures) {
  return Promise.all(
    mouth.shapes.map(async (_, step) => {
      const { jpeg } = pictures.findLast(({ time }) => time <= timeOf(mouth, step + 0.5)) ?? pictures[0];
      const bitmap = await createImageBitmap(new Blob([jpeg], { type: "image/jpeg" }));
      const picture = cutOut(bitmap, mouth, step);
      bitmap.close();
      return picture;
    }),
  );
}
