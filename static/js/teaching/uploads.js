// Sends dropped or chosen files one at a time, so that a bad file costs only itself.

import { readPhrases } from "../phrases.js";
import { onDrop } from "./drops.js";
import { refresh } from "./live.js";
import { replaced } from "./replacing.js";
import { send } from "./sending.js";
import { askWhichWord } from "./which-word.js";

const NAMES_AT_ONCE = 900; // the server takes 1,000 fields

function start(form) {
  const phrases = readPhrases(form.querySelector("template"));
  const chooser = form.querySelector("[type=file]");
  const sending = form.querySelector(".sending");
  const [status, progress] = sending.children;
  const onOffline = (sentence) => (status.textContent = sentence);
  const waiting = []; // each has a `file`, and the `fields` that say which word it is for
  let busy = false;

  function complain(name, error) {
    const note = Object.assign(document.createElement("li"), { className: "warning", textContent: `${name}: ${error}` });
    form.querySelector("[data-errors]").append(note);
  }

  async function sendOne({ file, fields }) {
    const values = { name: file.name, left: waiting.length };
    status.textContent = phrases.sending.replace(/\{(\w+)\}/g, (_, name) => values[name]);
    const body = new FormData(form);
    for (const [name, value] of Object.entries({ ...fields, video: file })) body.set(name, value);
    const { error } = await send(form.action, body, { onProgress: (share) => (progress.value = share), onOffline });
    if (error === undefined) refresh();
    else complain(file.name, error);
  }

  async function sendWaiting() {
    if (busy) return;
    busy = true;
    while (waiting.length && (waiting[0].isPicture || form.reportValidity())) {
      sending.hidden = false; // a video waits for its speaker's name
      await sendOne(waiting.shift());
    }
    busy = false;
    sending.hidden = true;
  }

  /** The server says which word each name stands for. What is not clear is asked. */
  async function sort(files) {
    const body = new FormData();
    for (const { name } of files) body.append("name", name);
    [sending.hidden, status.textContent] = [false, ""];
    const { text, error } = await send(form.dataset.match, body, { onOffline });
    sending.hidden = !busy;
    if (error) return files.forEach(({ name }) => complain(name, error));
    const { files: matches, words } = JSON.parse(text);
    matches.forEach(({ word, text, is_clear: isClear, is_picture: isPicture }, index) => {
      const file = files[index];
      if (isClear) return waiting.push({ file, isPicture, fields: { word, text } });
      askWhichWord(form, { file, isPicture, guess: text, words }, (text) => {
        waiting.push({ file, isPicture, fields: { text } });
        sendWaiting();
      });
    });
  }

  async function add(chosen) {
    const byName = new Intl.Collator(undefined, { numeric: true });
    const files = [];
    for (const file of [...chosen].sort((one, other) => byName.compare(one.name, other.name))) {
      // A dropped folder cannot be read, and sending it would look like a lost connection.
      if (await file.slice(0, 1).arrayBuffer().catch(() => null)) files.push(file);
      else complain(file.name, phrases.unreadable);
    }
    if (form.dataset.match) {
      while (files.length) await sort(files.splice(0, NAMES_AT_ONCE));
    } else {
      // The page is one word's. Of several videos, only the first takes another's place.
      const first = files.find(({ type }) => !type.startsWith("image/")) ?? files[0];
      waiting.push(...files.map((file) => ({ file, fields: { replaces: file === first ? replaced() : "" } })));
    }
    sendWaiting();
  }

  function addChosen() {
    add(chooser.files);
    chooser.value = "";
  }

  if (chooser.files.length) addChosen(); // they were chosen before this script had loaded
  form.addEventListener("change", addChosen);
  form.addEventListener("submit", (event) => event.preventDefault());
  onDrop(form.dataset.match ? document.documentElement : form, add);
}

document.querySelectorAll("[data-drop]").forEach(start);
