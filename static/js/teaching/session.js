// The scoring strip. Presses are sent in order, and wait out a take or a lost network.

import { guard } from "../unsent.js";
import { send } from "./sending.js";

const DOUBLE_PRESS_MS = 400;
const TAKE_STATES = ["ready", "turn", "checking"];
const byId = (id) => document.getElementById(id);
const [page, strip, form, trouble] = ["practice", "strip", "score", "trouble"].map(byId);

let filmed = null; // the latest attempt at this word, until it is ruled on
let queue = Promise.resolve();
let waiting = 0;
let isHeld = false; // a ruling waits for its take to end
let lastPress = -Infinity;

guard(() => waiting > 0 || isHeld, { quiet: true });
document.addEventListener("practice:verdict", ({ detail }) => offer(detail.attempt));
document.addEventListener("practice:word", () => offer(null));

function offer(attempt) {
  filmed = attempt;
  strip.toggleAttribute("data-awaits", Boolean(attempt));
}

function tell(sentence) {
  trouble.textContent = sentence ?? "";
  trouble.hidden = !sentence;
}

/** An instructor has heard the word before the computer has checked it. */
function takeEnded() {
  return new Promise((resolve) => {
    const check = () => TAKE_STATES.includes(page.dataset.state) || (watcher.disconnect(), resolve());
    const watcher = new MutationObserver(check);
    watcher.observe(page, { attributeFilter: ["data-state"] });
    check();
  });
}

async function post(address, body) {
  const { text, error } = await send(address, body, { onOffline: tell });
  tell(error);
  if (!error && address === byId("scored").dataset.action) byId("tally").innerHTML = text;
  return !error;
}

function isRepeat() {
  const before = lastPress;
  lastPress = performance.now();
  // Or the space bar, which is the learner's, would press this button again.
  (byId("go").offsetParent ? byId("go") : strip).focus({ preventScroll: true });
  return lastPress - before < DOUBLE_PRESS_MS;
}

function inTurn(work) {
  waiting += 1;
  queue = queue.then(work).finally(() => (waiting -= 1));
}

async function rule(decision) {
  if (isRepeat() || isHeld) return;
  const [address, body] = [byId("scored").dataset.action, new FormData(form)];
  form.said_instead.value = "";
  isHeld = true;
  await takeEnded();
  isHeld = false;
  body.set("decision", decision);
  body.set("attempt", filmed ?? "");
  offer(null);
  if (page.dataset.state === "result") document.dispatchEvent(new Event("practice:again"));
  inTurn(async () => {
    if (!(await post(address, body))) offer(filmed || body.get("attempt"));
  });
}

function undo() {
  if (isRepeat()) return;
  inTurn(async () => {
    const last = byId("tally").querySelector("[data-ruling]")?.dataset;
    if (!last) return;
    const body = new FormData(form);
    body.set("undo", last.ruling);
    if (await post(byId("scored").dataset.action, body)) offer(last.attempt);
  });
}

byId("undo").onclick = undo;
for (const button of form.querySelectorAll("[data-decision]")) button.onclick = () => rule(button.dataset.decision);
// Enter ends the typing, so that the next key is a ruling.
form.onsubmit = (event) => {
  event.preventDefault();
  strip.focus({ preventScroll: true });
};

// "Next word" straight after a ruling waits for that ruling to be saved.
addEventListener(
  "submit",
  async (event) => {
    if (event.target.id !== "onward" || !(waiting || isHeld)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.target.inert) return;
    event.target.inert = true;
    await takeEnded();
    await queue;
    event.target.inert = false;
    if (trouble.hidden) event.target.requestSubmit();
  },
  { capture: true },
);

// How much help is being given outlasts the page.
const HELP = `help:${page.dataset.session}`;
form.help_given.value = sessionStorage.getItem(HELP) ?? "none";
form.onchange = () => sessionStorage.setItem(HELP, form.help_given.value);
