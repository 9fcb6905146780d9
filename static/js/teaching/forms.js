// Submits a form without leaving its page, so that a failure costs nothing typed or recorded.

import { send } from "./sending.js";

const busy = new WeakSet();

function tell(form, sentence) {
  form.querySelector("[data-told]")?.remove();
  if (!sentence) return;
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: sentence });
  notice.setAttribute("role", "alert");
  notice.toggleAttribute("data-told", true);
  form.prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

/** Resolves to `{ isSaved, page, url }`, the last two if the server answered with a page. */
export async function submitInPlace(event) {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (busy.has(form)) return { isSaved: false };
  const body = new FormData(form);
  if (submitter?.name) body.set(submitter.name, submitter.value);
  busy.add(form);
  const { text, url, error } = await send(form.action, body, { onOffline: (sentence) => tell(form, sentence) });
  busy.delete(form);
  const page = error ? null : new DOMParser().parseFromString(text, "text/html");
  const refusal = error ?? [...page.querySelectorAll(".errorlist li")].map((item) => item.textContent).join(" ");
  tell(form, refusal);
  return { isSaved: !refusal, page, url };
}

/** Go to where a saved form leads, and let nobody send it again meanwhile. */
export function moveOn(form, url) {
  busy.add(form);
  form.reset();
  location.assign(url);
  addEventListener("pageshow", () => busy.delete(form), { once: true });
}
