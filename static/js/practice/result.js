// An attempt's result, wherever it is shown: pressing a hint shows its moment in the replay.

document.addEventListener("click", ({ target }) => {
  const hint = target.closest("[data-hint]")?.dataset;
  if (hint) document.querySelector("lip-replay").showMoment(Number(hint.start), Number(hint.end), hint.hint);
});

/** Sends an attempt for review without leaving the page. Resolves to whether that worked. */
export async function sendForReview(form) {
  const response = await fetch(form.action, { method: "POST", body: new FormData(form) }).catch(() => null);
  if (!response?.ok || !form.action.startsWith(response.url)) return false;
  const sent = form.querySelector(".status");
  form.querySelector("button").remove();
  sent.hidden = false;
  sent.focus();
  return true;
}
