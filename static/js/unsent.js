// Work that exists only in this page. templates/_unsent.html shows that it does, and asks before a
// link or a form leaves it. iOS never fires `beforeunload`, so that alone would not do.

const CHECK_MS = 500;
const [banner, question] = ["unsent", "leaving"].map((id) => document.getElementById(id));
const holders = [];
let wasShown = false;
let isLeaving = false;

/** `holds()` says whether there is such work. Set `quiet` if the page says so in its own way. */
export function guard(holds, { quiet = false } = {}) {
  holders.push({ holds, quiet });
}

export const hasUnsent = () => !isLeaving && holders.some(({ holds }) => holds());

function askFirst(event, leave) {
  if (event.defaultPrevented || !hasUnsent()) return;
  event.preventDefault();
  question.querySelector("[data-leave]").onclick = () => {
    isLeaving = true;
    question.close();
    leave();
  };
  question.showModal();
}

question.querySelector("[data-stay]").onclick = () => question.close();

// On the window, so that a page's own handlers come first.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download], [target], [href^='#'])");
  if (link && !event.ctrlKey && !event.metaKey) askFirst(event, () => link.click());
});
addEventListener("submit", (event) => askFirst(event, () => event.target.requestSubmit(event.submitter)));
addEventListener("beforeunload", (event) => hasUnsent() && event.preventDefault());
// A page may outlive that choice: the link was a download, or Back brought the page back.
addEventListener("pointerdown", () => (isLeaving = false));
addEventListener("keydown", () => (isLeaving = false));

setInterval(() => {
  const isShown = holders.some(({ holds, quiet }) => !quiet && holds());
  banner.hidden = !(isShown && wasShown); // a quick save does not flash it
  wasShown = isShown;
  if (!hasUnsent()) question.close();
}, CHECK_MS);
