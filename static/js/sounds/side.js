// Moves the parts of templates/sounds/_side.html. poses.js gives the units.

import { mix, through } from "../outlines.js";

const VELUM = {
  raised: [[232, 148], [258, 151], [279, 162], [291, 181], [299, 172], [308, 146], [290, 133], [260, 130], [232, 131]],
  lowered: [[232, 148], [252, 157], [267, 177], [273, 202], [282, 197], [283, 170], [272, 148], [254, 135], [232, 131]],
};
// What each point of the tongue faces across the airway.
const ROOF = [[106, 197], [134, 165], [172, 147], [214, 145], [270, 162], [307, 232], [305, 290]];
const WINDPIPE = [[287, 398], [287, 345]];
const NOSE = [[296, 195], [294, 150], [268, 112], [200, 92], [128, 98], [84, 126], [62, 154], [48, 178]];
const BLOCKED = 9; // the air of a stop goes as far as the first gap narrower than this
const JAW_DROP = [10, 36];

const moved = (points, [dx, dy]) => points.map(([x, y]) => [x + dx, y + dy]);
const dropOf = ({ jaw }) => JAW_DROP.map((most) => most * jaw);

/** Each lip's red, from its outer edge round to the inside of the mouth. */
function lips({ gap, round, tuck }) {
  const forward = round > 0 ? -15 * round : -3 * round;
  const upper = moved([[69, 182], [65, 192], [72, 202], [84, 203], [93, 195]], [forward, -0.28 * gap - 6 * tuck]);
  const lower = moved([[73, 225], [67, 214], [73, 204], [85, 203], [95, 211]], [forward + 13 * tuck, 0.72 * gap - 5 * tuck]);
  return { upper, lower };
}

/** From the floor of the mouth, round the tip and over the top, to the throat. */
function tongueOutline(pose) {
  const [x, y] = pose.tongue[0];
  const floor = [150 + dropOf(pose)[0], 262 + dropOf(pose)[1]];
  const under = [x + 6, y + (x < 100 ? 5 : 14)];
  const hollow = [Math.max(mix(x, floor[0], 0.7), x + 8), mix(under[1], floor[1], x < 100 ? 0.2 : 0.5)];
  return [floor, hollow, under, ...pose.tongue, [264, 320]];
}

/** From the windpipe to beyond the lips or the nose, or to where the mouth is shut. */
function airway(pose, { isNasal, isStopped, passesSides }) {
  const middles = pose.tongue.map((point, index) => mix(point, ROOF[index], 0.5));
  if (isNasal) return [...WINDPIPE, middles[6], middles[5], ...NOSE];
  const way = [...WINDPIPE];
  for (let index = middles.length - 1; index >= 0; index--) {
    const [[x, y], [roofX, roofY]] = [pose.tongue[index], ROOF[index]];
    if (isStopped && index < 5 && y - roofY < BLOCKED) return [...way, mix(way.at(-1), [Math.max(x, roofX), y], 0.6)];
    if (index || x > 100) way.push(passesSides && index < 2 ? [roofX, 200 - 8 * index] : middles[index]);
  }
  const level = 203 + 0.22 * pose.gap - 5 * pose.tuck;
  if (isStopped) return [...way.slice(0, -1), [116, 196]];
  return [...way, [84, pose.tongue[0][0] < 100 ? 203 : level], [52, level], [22, level]];
}

/**
 * `moment` has the `pose`, and from 0 to 1 how far the `nose` is open and how strong the `air` and
 * the `voice` are. `seconds` moves the air along. `next` is a pose to outline, or null.
 */
export function drawSide(svg, { pose, next, nose, air, voice, isStopped, passesSides, seconds }) {
  const set = (name, attributes) => {
    const part = svg.querySelector(`[data-part=${name}]`);
    for (const [attribute, value] of Object.entries(attributes)) part.setAttribute(attribute, value);
  };
  const [{ upper, lower }, drop] = [lips(pose), dropOf(pose)];
  const chin = moved([[82, 240], [77, 264], [84, 290], [112, 301]], drop);
  const floor = moved([[100, 230], [121, 228], [130, 246], [150, 262]], drop);
  const neck = [[170, 312 + drop[1] / 2], [222, 332], [244, 364], [246, 405]];
  const throat = [[270, 405], [270, 350], [264, 320], [215, 290 + drop[1] / 4]];
  const roof = [[232, 149], [208, 145], [175, 146], [146, 156], [127, 172], [113, 178], [98, 172]];

  set("tongue", { d: `${through(tongueOutline(pose), "M")}Q205 ${312 + drop[1] / 4} ${floor.at(-1)}Z` });
  set("jaw", { d: `${through([lower[0], ...chin, ...neck], "M")}${through([...throat, ...[...floor].reverse(), lower[4]])}L${lower[2]}Z` });
  set("lower-teeth", { transform: `translate(${drop})` });
  set("velum", { d: `${through(mix(VELUM.raised, VELUM.lowered, nose), "M")}Z` });
  set("palate", {
    d: `${through([upper[0], [76, 164], [75, 152], [96, 138], [150, 131], [232, 131]], "M")}${through(roof)}L${upper[4]} ${upper[2]}Z`,
  });
  set("upper-lip", { d: through(upper, "M") });
  set("lower-lip", { d: through(lower, "M") });
  set("next", { d: next ? through(tongueOutline(next).slice(2, -2), "M") : "" });

  const reach = 5 + voice * (9 + 2 * Math.sin(40 * seconds));
  set("cords", { d: `M269 356q${2 * reach} 9 0 18M305 356q${-2 * reach} 9 0 18` });
  set("buzz", { opacity: voice });
  set("air", {
    d: through(airway(pose, { isNasal: nose > 0.5, isStopped, passesSides }), "M"),
    opacity: air,
    "stroke-dashoffset": -70 * seconds,
  });
}
