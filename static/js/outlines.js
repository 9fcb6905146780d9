// Smooth outlines through points, as the text of an SVG path. A canvas takes that through Path2D.

/** Continues a path through `points` as a Catmull-Rom curve. `start` is "M" to begin a new one. */
export function through(points, start = "L") {
  const pull = (point, from, to) => point.map((value, axis) => value + (to[axis] - from[axis]) / 6);
  const pieces = points.slice(1).map((c, i) => {
    const [a, b, d] = [points[i - 1] ?? points[i], points[i], points[i + 2] ?? c];
    return `C${pull(b, a, c)} ${pull(c, d, b)} ${c}`;
  });
  return start + points[0] + pieces.join("");
}

/** What lies `share` of the way between two numbers, or two like arrays or objects of numbers. */
export function mix(from, to, share) {
  if (typeof from === "number") return from + (to - from) * share;
  if (Array.isArray(from)) return from.map((part, index) => mix(part, to[index], share));
  return Object.fromEntries(Object.keys(from).map((name) => [name, mix(from[name], to[name], share)]));
}
