// Saves a form as it is typed in. Until the server has it, leaving the page asks first.

import { guard } from "../unsent.js";
import { send } from "./sending.js";

const PAUSE_MS = 600;

for (const form of document.querySelectorAll("[data-autosave]")) {
  const status = form.querySelector("[role=status]");
  const tell = (sentence) => (status.textContent = sentence);
  let [typed, saved, isSaving, timer] = [0, 0, false, null];

  async function save() {
    if (isSaving || saved === typed) return;
    const sent = typed;
    isSaving = true;
    const { error } = await send(form.action, new FormData(form), { onOffline: tell });
    isSaving = false;
    tell(error ?? form.dataset.saved);
    if (error) return;
    saved = sent;
    save();
  }

  guard(() => saved !== typed, { quiet: true });
  form.addEventListener("focusout", save);
  form.addEventListener("input", ({ target }) => {
    // What is printed is a copy, since a field would cut off whatever it had to scroll to.
    for (const mirror of form.querySelectorAll("[data-mirror]")) mirror.textContent = target.value;
    form.querySelector("[data-until-typed]")?.remove();
    typed += 1;
    tell("…");
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });
}
