// A second press sends nothing while the first is on its way. The server would do nothing twice
// (server/sending_twice.py), but the first reply, with its message, would be lost.

const PATIENCE_MS = 20_000; // then the page was probably stopped, and the form works again
const sent = new Set();

addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (sent.has(form)) return event.preventDefault();
    // By then, the page's own scripts have had their say.
    setTimeout(() => {
      if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
      sent.add(form);
      setTimeout(() => sent.delete(form), PATIENCE_MS);
    });
  },
  { capture: true },
);
addEventListener("pageshow", () => sent.clear());
