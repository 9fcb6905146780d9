// Buttons that write a word's sounds, for someone who would rather not learn how they are spelled.

const key = document.querySelector("[data-sounds-for]");

key?.addEventListener("click", ({ target }) => {
  const [button, field] = [target.closest("button"), document.getElementById(key.dataset.soundsFor)];
  if (!button) return;
  const typed = field.value.replace(/-+$/, "");
  if ("undo" in button.dataset) field.value = typed.replace(/[-, ]*[^-, ]*$/, "");
  else field.value = typed + (/[^, ]$/.test(typed) ? "-" : "") + button.value;
});
