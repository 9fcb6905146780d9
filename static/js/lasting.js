// A fault that a device shows for a moment is no fault. One that lasts is.

const LOOK_EVERY_MS = 250;

/**
 * Calls `onChange(true)` once `isSo()` has held for `ms`, and `onChange(false)` when it ends.
 * Looks are counted, not timed, so a page that was busy, hidden or asleep blames no device.
 * Returns a function that starts the count again.
 */
export function whenLasting(isSo, ms, onChange) {
  const enough = Math.ceil(ms / LOOK_EVERY_MS);
  let looks = 0;
  setInterval(() => {
    if (document.hidden) return;
    const before = looks;
    looks = isSo() ? looks + 1 : 0;
    if (looks === enough) onChange(true);
    else if (!looks && before >= enough) onChange(false);
  }, LOOK_EVERY_MS);
  return () => (looks = 0);
}
