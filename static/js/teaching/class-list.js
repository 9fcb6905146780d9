// The table of a class list: it is drawn again when a choice changes, and counts its ticks.

const form = document.querySelector("#class-list");
const all = form.querySelector("[data-all]");
const ticks = [...form.querySelectorAll('[name="row"]:enabled')];

function count() {
  const ticked = ticks.filter((tick) => tick.checked).length;
  form.querySelector("[data-ticked]").textContent = ticked;
  all.checked = ticked === ticks.length;
  all.indeterminate = ticked > 0 && !all.checked;
}

form.addEventListener("change", ({ target }) => {
  if (target.matches("select")) return form.requestSubmit(form.elements.show);
  if (target === all) for (const tick of ticks) tick.checked = all.checked;
  count();
});

form.elements.show.hidden = true;
all.hidden = ticks.length > Number(form.dataset.most);
form.elements[form.dataset.focus]?.focus();
count();
