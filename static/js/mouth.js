// The drawn face. Lips and jaw come from a track; the teeth follow them, and the tongue is decor.
//
// A shape is { outer, inner, jaw }: two outlines of 20 [x, y] points, clockwise from a corner, and
// how far the chin has dropped. The unit is the mouth's usual width, and the origin its centre.
// A sound's card knows where the teeth and tongue really are, and adds `inside`.

import { mix, through } from "./outlines.js";

export const STEPS_A_SECOND = 25;
/** The parts of the face that a picture can show, in the shape's units. Each is centred across. */
export const VIEWS = {
  close: { top: -0.6, height: 1.425 },
  square: { top: -0.8, height: 1.9 },
  mouth: { top: -0.95, height: 2.05 },
  face: { top: -3.1, height: 4.5 },
};

const PAINT = { inside: "#38121b", tongue: "#cf6a7a", teeth: "#fffdf7", gaps: "#cfc5b8", iris: "#3a2417", shirt: "#0b6470" };
const TOOTH_EDGES = [0, 0.115, 0.21, 0.29, 0.355, 0.41];

/** Of the chosen skin, from css/tokens.css. */
const colour = (context, name) => getComputedStyle(context.canvas).getPropertyValue(`--${name}`);

/** The canvas's context, set up so that `view` fills its height. */
export function mouthContext(canvas, view = VIEWS.close) {
  const context = canvas.getContext("2d");
  const scale = canvas.height / view.height;
  context.setTransform(scale, 0, 0, scale, canvas.width / 2, -view.top * scale);
  context.lineJoin = context.lineCap = "round";
  return context;
}

/** The shape at a step, which may be a fraction. */
export function shapeAt(shapes, step) {
  const place = Math.min(Math.max(step, 0), shapes.length - 1);
  return mix(shapes[Math.floor(place)], shapes[Math.ceil(place)], place % 1);
}

const closed = (first, second) => new Path2D(`${through(first, "M")}${through(second)}Z`);
const upper = (outline) => outline.slice(0, 11);
const lower = (outline) => [...outline.slice(10), outline[0]];
const around = (outline) => closed(upper(outline), lower(outline));

function fill(context, path, paint) {
  context.fillStyle = paint;
  context.fill(path);
}

function stroke(context, path, paint, width) {
  context.strokeStyle = paint;
  context.lineWidth = width;
  context.stroke(path);
}

function oval(x, y, across, down) {
  const path = new Path2D();
  path.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  return path;
}

function drawEye(context, side) {
  const x = 0.6 * side;
  const eye = new Path2D(`M${x - 0.27} -1.24Q${x} -1.58 ${x + 0.27} -1.24Q${x} -1.1 ${x - 0.27} -1.24Z`);
  fill(context, eye, PAINT.teeth);
  fill(context, oval(x, -1.29, 0.12, 0.12), PAINT.iris);
  fill(context, oval(x + 0.035, -1.33, 0.035, 0.035), PAINT.teeth);
  stroke(context, eye, colour(context, "skin-line"), 0.025);
  stroke(context, new Path2D(`M${0.33 * side} -1.7Q${0.63 * side} -1.8 ${0.9 * side} -1.62`), colour(context, "hair"), 0.055);
}

function drawFace(context, jaw) {
  const [skin, line, chin] = [colour(context, "skin"), colour(context, "skin-line"), 0.8 + 0.6 * jaw];
  const outlined = (path) => {
    fill(context, path, skin);
    stroke(context, path, line, 0.015);
  };
  fill(context, new Path2D("M-9 -9H9V9H-9Z"), colour(context, "behind-face"));
  fill(context, new Path2D("M-2.4 2Q-2.2 1 -.7 .9H.7Q2.2 1 2.4 2Z"), PAINT.shirt);
  outlined(new Path2D("M-.72 0V.95Q0 1.7 .72 .95V0Z"));
  fill(context, oval(0, -1.7, 1.52, 1.3), colour(context, "hair"));
  for (const side of [-1, 1]) outlined(oval(1.36 * side, -0.95, 0.2, 0.38));
  const cheeks = `M-1.33 -1.5C-1.45 .1 -.8 ${chin} 0 ${chin}S1.45 .1 1.33 -1.5`;
  outlined(new Path2D(`${cheeks}Q1.25 -2.1 .8 -2.5Q0 -2.15 -1.1 -2.2Q-1.3 -1.9 -1.33 -1.5Z`));
  for (const side of [-1, 1]) drawEye(context, side);
  const nose = "M-.12 -1.08Q-.13 -.85 -.24 -.66C-.35 -.52 -.25 -.43 -.15 -.46Q0 -.37 .15 -.46C.25 -.43 .35 -.52 .24 -.66";
  stroke(context, new Path2D(nose), line, 0.022);
}

/** A row of teeth whose biting edge is at `edge`. `way` is -1 for the upper row, 1 for the lower. */
function drawTeeth(context, edge, way, scale) {
  for (const side of [-1, 1]) {
    TOOTH_EDGES.slice(1).forEach((far, index) => {
      const [a, b] = [TOOTH_EDGES[index] * side * scale, far * side * scale];
      const tip = edge - 0.3 * far ** 2;
      const [root, neck, round] = [tip + way * 0.3, tip + way * 0.025, (b - a) / 4];
      const tooth = new Path2D(
        `M${a} ${root}V${neck}Q${a} ${tip} ${a + round} ${tip}H${b - round}Q${b} ${tip} ${b} ${neck}V${root}Z`,
      );
      fill(context, tooth, PAINT.teeth);
      stroke(context, tooth, PAINT.gaps, 0.007);
    });
  }
}

/** Where the teeth and tongue would be, for lips that came from a track. */
function guessInside({ outer, inner, jaw }) {
  const [top, bottom] = [inner[5][1], inner[15][1]];
  // Rounded lips cover the teeth, and spread lips bare them.
  const bared = Math.min(Math.max((outer[10][0] - outer[0][0] - 0.87) / 0.11, 0.1), 1);
  const upperTeeth = top + bared * Math.min(0.085, 0.6 * (bottom - top));
  const lowerTeeth = Math.max(upperTeeth + 0.5 * jaw, bottom - bared * Math.min(0.045, 0.3 * (bottom - top) - 0.02));
  return { upperTeeth, lowerTeeth, tongue: mix(lowerTeeth, upperTeeth, 0.35), reach: 0 };
}

function drawInside(context, shape) {
  const opening = around(shape.inner);
  if (shape.inner[15][1] - shape.inner[5][1] < 0.02) return;
  const { upperTeeth, lowerTeeth, tongue, reach } = shape.inside ?? guessInside(shape);
  context.save();
  context.clip(opening);
  fill(context, opening, PAINT.inside);
  // A raised tip shows its narrow underside.
  fill(context, oval(0, tongue + 0.3, tongue < upperTeeth - 0.1 ? 0.17 : 0.33, 0.3 + Math.max(-tongue, 0)), PAINT.tongue);
  drawTeeth(context, lowerTeeth, 1, 0.8);
  if (reach) fill(context, oval(0, upperTeeth + 0.04, 0.27, 0.13 * reach), PAINT.tongue);
  drawTeeth(context, upperTeeth, -1, 1);
  context.restore();
}

export function drawMouth(canvas, shape, view) {
  const context = mouthContext(canvas, view);
  const { outer, inner } = shape;
  drawFace(context, shape.jaw);
  fill(context, around(outer), colour(context, "lip"));
  fill(context, closed(upper(outer), upper(inner).reverse()), colour(context, "upper-lip"));
  drawInside(context, shape);
  stroke(context, around(outer), colour(context, "skin-line"), 0.01);
  stroke(context, around(inner), colour(context, "skin-line"), 0.016);
}

/** Dashed lips over whatever the canvas shows. Light on dark, so that they show on any skin. */
export function drawOutline(canvas, { outer, inner }) {
  const context = mouthContext(canvas);
  context.setLineDash([0.04, 0.035]);
  for (const path of [around(outer), around(inner)]) {
    stroke(context, path, "#10181b", 0.024);
    stroke(context, path, "#ffe45c", 0.013);
  }
  context.setLineDash([]);
}
