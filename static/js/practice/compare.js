// What follows a verdict on the practice page: the hint, the replay and the stars.

import { fetchPage } from "../pages.js";
import { announce, byId } from "./screen.js";

const RETRY_MS = 2000;

/**
 * Loads the attempt's result, trying for as long as it takes. `taken` is what the page has of the
 * take, and `onFailure` is called for each try that fails. Returns a function that takes it away.
 */
export function compare(attempt, taken, onFailure) {
  const [result, { dataset }] = [byId("result"), byId("practice")];
  let [isWanted, timer] = [true, null];
  async function load() {
    const parts = (await fetchPage(dataset.result.replace(dataset.word, attempt))).page?.querySelector(".result");
    if (!isWanted) return;
    byId("no-result").hidden = Boolean(parts);
    if (!parts) {
      timer = setTimeout(load, RETRY_MS);
      return onFailure();
    }
    Object.assign(parts.querySelector("lip-replay"), taken);
    result.replaceChildren(parts);
    [result.hidden, byId("live").hidden] = [false, true];
    announce([...result.querySelectorAll("[data-spoken]")].map((hint) => hint.textContent.trim()).join(". "));
  }
  load();
  return () => {
    isWanted = false;
    clearTimeout(timer);
    byId("no-result").hidden = true;
    result.replaceChildren();
  };
}
