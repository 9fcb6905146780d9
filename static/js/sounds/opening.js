// A link marked data-card opens its sound's card over the page, which keeps its camera and result.

import { fetchPage } from "../pages.js";
import "./card.js";

const dialog = document.getElementById("card-dialog");
const [failure, place] = [".notice", "[data-part=card]"].map((selector) => dialog.querySelector(selector));
let wanted = null;

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-card]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  wanted = link;
  const card = (await fetchPage(link.href)).page?.querySelector("sound-card");
  if (wanted !== link || dialog.open) return;
  failure.hidden = Boolean(card);
  place.replaceChildren(card ?? "");
  dialog.showModal();
});
dialog.onclose = () => dialog.open || place.replaceChildren();
