// A pose as the drawn mouth shows it from the front. poses.js gives the pose's units.

const UNITS = 105; // of the side view, in one mouth width

/** Twenty points, clockwise from a corner. `point` from 0 to 1 sharpens the corners. */
function outline(halfWidth, top, bottom, point, dip = 0) {
  const corner = top + 0.4 * (bottom - top);
  return Array.from({ length: 20 }, (_, index) => {
    const angle = (Math.PI * index) / 10;
    const height = Math.abs(Math.sin(angle)) ** (1 + point);
    return [-halfWidth * Math.cos(angle), corner + ((index < 10 ? top : bottom) - corner) * height + (index === 5 ? dip : 0)];
  });
}

export function frontShape({ tongue, jaw, gap, round, tuck }) {
  const rounded = Math.max(round, 0);
  const halfWidth = 0.5 - 0.19 * rounded + 0.06 * Math.max(-round, 0) - 0.04 * jaw;
  const [top, bottom] = [(-0.28 * gap - 5 * tuck) / UNITS, (0.72 * gap - 5 * tuck) / UNITS];
  const point = 0.7 * (1 - rounded);
  const [tipX, tipY] = tongue[0];
  return {
    outer: outline(halfWidth, top - 0.12 - 0.05 * rounded, bottom + 0.16 + 0.04 * rounded - 0.06 * tuck, point, 0.025),
    inner: outline(halfWidth * (0.88 - 0.55 * rounded ** 2), top, bottom, point),
    jaw: 0.35 * jaw,
    inside: {
      upperTeeth: 0.02 + 0.03 * tuck - 0.1 * rounded ** 4,
      lowerTeeth: 0.01 + 0.33 * jaw + 0.1 * rounded ** 4,
      tongue: (tipY - 213) / UNITS,
      reach: Math.max((100 - tipX) / 14, 0),
    },
  };
}
