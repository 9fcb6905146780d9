// Keeps each [data-live] region up to date for as long as the page holds a [data-pending].
// Only children that changed on the server are replaced, so focus and playing videos survive.

import { hasUnsent } from "../unsent.js";
import { newKey } from "./sending.js";

const INTERVAL_MS = 1000;
const regions = [...document.querySelectorAll("[data-live]")];
const withoutTokens = (element) => element.outerHTML.replace(/middlewaretoken" value="\w+/g, "");
const shown = new Map(regions.flatMap((r) => [...r.children]).map((c) => [c.id, withoutTokens(c)]));
let timer = null;
let latest = 0;

function patch(region, fresh) {
  region.hidden = fresh.hidden;
  const wanted = [...fresh.children].map((child) => {
    const html = withoutTokens(child);
    const unchanged = shown.get(child.id) === html && document.getElementById(child.id);
    shown.set(child.id, html);
    return unchanged || child;
  });
  for (const child of [...region.children]) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, index) => {
    if (region.children[index] !== child) region.insertBefore(child, region.children[index] ?? null);
  });
}

export async function refresh() {
  clearTimeout(timer);
  const turn = ++latest;
  const response = await fetch(location.href).catch(() => null);
  const html = response?.ok ? await response.text().catch(() => null) : null;
  if (turn !== latest) return;
  if (response?.redirected) return hasUnsent() ? watch() : location.reload(); // signed out
  if (html) {
    const page = new DOMParser().parseFromString(html, "text/html");
    const focused = document.activeElement?.id;
    for (const region of regions) patch(region, page.getElementById(region.id) ?? region);
    if (focused && document.activeElement.id !== focused) document.getElementById(focused)?.focus();
    document.dispatchEvent(new Event("refreshed"));
  }
  watch();
}

function watch() {
  if (document.querySelector("[data-pending]")) timer = setTimeout(refresh, INTERVAL_MS);
}

document.addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-in-place]")) return;
  event.preventDefault();
  const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
  const body = new URLSearchParams({ csrfmiddlewaretoken: token, key: newKey(), [event.submitter.name]: "" });
  await fetch(event.target.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
  refresh();
});

watch();
