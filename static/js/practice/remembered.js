// A learner's way of watching and listening, which the browser remembers for each learner.

/** Restores the fieldset's radio buttons, and stores each change. Returns a function that reads it. */
export function remember(choices) {
  const radios = [...choices.querySelectorAll("[type=radio]")];
  const key = `${radios[0].name}:${choices.dataset.learner}`;
  const chosen = () => radios.find((radio) => radio.checked).value;
  try {
    const stored = radios.find((radio) => radio.value === localStorage.getItem(key));
    if (stored) stored.checked = true;
    choices.addEventListener("change", () => localStorage.setItem(key, chosen()));
  } catch {
    // Storage is blocked, so the choice lasts as long as the word.
  }
  return chosen;
}
