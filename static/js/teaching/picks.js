// Counts the words that are ticked in the word bank, and unticks them.

const form = document.querySelector("[data-picks]");
const ticked = () => form.querySelectorAll("[name=picks]:checked");
const count = () => (form.querySelector("[data-count]").textContent = ticked().length);

if (form) {
  form.addEventListener("change", count);
  addEventListener("pageshow", count); // a browser restores ticks on the way back
  form.querySelector("[data-clear]").onclick = () => {
    for (const box of ticked()) box.checked = false;
    count();
  };
}
