// Steps through a lesson's words. Each recording is sent while the next is made.

import { keep } from "./kept.js";
import { refresh } from "./live.js";
import { Recorder } from "./recorder.js";
import { send } from "./sending.js";

const byId = (id) => document.getElementById(id);
const rows = () => [...byId("words").children];
const sent = new Map(); // for each word and speaker, the reference that a retake replaces
const asked = new URLSearchParams(location.search);
const done = new Set();
let current = null;
let shown = null;
let recorder;

function choose(row) {
  current = row?.id;
  byId("studio").hidden = !row;
  byId("finished").hidden = Boolean(row);
  markCurrent();
  (row ? recorder.button : byId("finished")).focus({ preventScroll: true });
}

function markCurrent() {
  if (byId(current)) shown = { ...byId(current).dataset }; // a colleague may have renamed it, or removed it
  byId("prompted").textContent = current ? shown.text : "";
  for (const row of rows()) {
    const button = row.querySelector("button");
    if (row.id === current) button.setAttribute("aria-current", "step");
    else button.removeAttribute("aria-current");
  }
}

async function save({ word, text }, video, earlier) {
  const body = new FormData(byId("sender"));
  // A word's own page says what this replaces, if anything. Otherwise it is its speaker's last video.
  const replaces = (await earlier) ?? (word === asked.get("word") ? asked.get("replaces") : null);
  const fields = { word, text, video, replaces: replaces ?? "", is_retake: replaces === null };
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return (await deliver(body)) ?? replaces;
}

/** Resolves to the new reference, or to null if the recording had to be kept on the page. */
async function deliver(body) {
  const complain = (text) => Object.assign(byId("problem"), { hidden: !text, textContent: text });
  const { text, error } = await send(byId("sender").action, body, { onOffline: complain });
  complain("");
  if (error) {
    const [word, video] = [body.get("text"), body.get("video")];
    const name = `${word}.${video.type.includes("mp4") ? "mp4" : "webm"}`;
    keep(byId("kept"), { error: `${word}: ${error}`, video, name, resend: () => deliver(body) });
    return null;
  }
  refresh();
  return JSON.parse(text).reference;
}

function start() {
  const only = byId(`word-${asked.get("word")}`);
  const missing = rows().filter((row) => !row.hasAttribute("data-recorded"));
  // With every word recorded, this is a second speaker, who goes through them all.
  const planned = (only ? [only] : missing.length ? missing : rows()).map((row) => row.id);

  recorder = new Recorder(document.querySelector(".recorder"), (video) => {
    const key = `${current} ${byId("speaker").value}`;
    sent.set(key, save(shown, video, sent.get(key)));
    done.add(current);
    const after = planned.indexOf(current) + 1;
    choose(byId([...planned.slice(after), ...planned].find((id) => byId(id) && !done.has(id))));
  });
  const needSpeaker = (event) => {
    if (event.target === recorder.button && !byId("sender").reportValidity()) event.stopPropagation();
  };
  byId("studio").addEventListener("click", needSpeaker, { capture: true });
  byId("sender").addEventListener("submit", (event) => {
    event.preventDefault();
    recorder.button.focus({ preventScroll: true });
  });
  byId("words").addEventListener("click", (event) => {
    const row = event.target.closest("button")?.closest("li");
    if (row && !recorder.isRecording) choose(row);
  });
  document.addEventListener("refreshed", markCurrent);
  choose(byId(planned[0]));
  recorder.open();
}

if (byId("studio")) start();
