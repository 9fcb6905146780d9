// The wordless demonstration. It lights its four pictures in turn, once, and then stands still.

import { animate, prefersStillness } from "../motion.js";
import { VIEWS, drawMouth, shapeAt } from "../mouth.js";

const SECONDS = [1.6, 0.9, 1.6, 0.8]; // under five in all, so it needs no pause button

const draw = (canvas, shape) => drawMouth(canvas, shape, VIEWS[canvas.dataset.view]);

/** Returns a function that stops it. */
export function demonstrate(list, shapes) {
  const panels = [...list.children];
  const widest = shapes.reduce((most, shape) => (shape.jaw > most.jaw ? shape : most));
  const settle = () => {
    list.querySelectorAll("canvas").forEach((canvas) => draw(canvas, widest));
    panels.forEach((panel) => panel.classList.remove("lit"));
  };
  settle();
  if (prefersStillness()) return () => {};
  let [index, share] = [0, 0];
  const stop = animate((seconds) => {
    share += seconds / SECONDS[index];
    if (share >= 1) [index, share] = [index + 1, 0];
    if (index === panels.length) {
      stop();
      return settle();
    }
    panels.forEach((panel, at) => panel.classList.toggle("lit", at === index));
    const canvas = panels[index].querySelector("canvas");
    if (canvas) draw(canvas, shapeAt(shapes, share * shapes.length));
  });
  return stop;
}
