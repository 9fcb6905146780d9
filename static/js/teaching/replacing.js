// On a word's page: which video a new one takes the place of, whether it is dropped or recorded.

const select = () => document.getElementById("replaces");
let chosen = select()?.value || undefined;

export const replaced = () => select()?.value ?? "";

/** The list changes as videos arrive. The choice then passes to the video that took its place. */
function follow() {
  const options = [...(select()?.options ?? [])];
  const option = options.find(({ value }) => value === chosen) ?? options.find(({ dataset }) => chosen && dataset.replaces === chosen);
  if (option) [option.selected, chosen] = [true, option.value];
  else if (options.length) chosen = replaced() || undefined; // undefined leaves it to the server's page
  const link = document.getElementById("record-word");
  if (!link) return;
  const address = new URL(link.href);
  address.searchParams.set("replaces", replaced());
  link.href = address;
}

document.addEventListener("change", ({ target }) => {
  if (target !== select()) return;
  chosen = target.value;
  follow();
});
document.addEventListener("refreshed", follow);
follow();
