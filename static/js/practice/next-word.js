// Going on to the next word without loading a page. Safari asks for the camera at every load.
//
// What belongs to one word has an id and is marked data-of-word. The rest of the page stays.

import { fetchPage } from "../pages.js";

const OF_WORD = "[data-of-word]";

/** All of a practice page that would stay, with its scripts and styles. Null for another page. */
function frameOf(page) {
  const frame = page?.getElementById("practice")?.cloneNode(true);
  if (!frame) return null;
  for (const part of frame.querySelectorAll("[data-of-word]")) part.replaceWith(part.id);
  const assets = [...page.querySelectorAll("script, link")].map((asset) => asset.outerHTML);
  return assets.join("") + frame.innerHTML.replace(/\s+/g, " ");
}

// As the server sent them, before any script has changed the page.
const frame = frameOf(document);
const practice = document.getElementById("practice");
let facts = Object.keys(practice.dataset);
let shownPath = location.pathname;

/** Resolves to a function that shows the word at `address`, or to null if that takes a new page. */
export async function prepare(address) {
  const { page, url } = await fetchPage(address);
  if (frameOf(page) !== frame || page.querySelector("main > .notice[role=status]")) return null;
  return () => {
    for (const part of page.querySelectorAll(OF_WORD)) document.getElementById(part.id).replaceWith(part);
    for (const name of facts) delete practice.dataset[name];
    const { dataset } = page.getElementById("practice");
    Object.assign(practice.dataset, dataset);
    facts = Object.keys(dataset);
    history.pushState(null, "", url);
    document.title = page.title;
    shownPath = location.pathname;
  };
}

addEventListener("popstate", () => location.pathname === shownPath || location.reload());
