// Sends dropped or chosen videos one at a time, so that a bad file costs only itself.

import { readPhrases } from "../phrases.js";
import { refresh } from "./live.js";
import { send } from "./sending.js";

function start(form) {
  const phrases = readPhrases(form.querySelector("template"));
  const chooser = form.querySelector("[type=file]");
  const sending = form.querySelector(".sending");
  const [status, progress] = sending.children;
  const waiting = [];
  let busy = false;

  async function sendOne(file) {
    const values = { name: file.name, left: waiting.length };
    status.textContent = phrases.sending.replace(/\{(\w+)\}/g, (_, name) => values[name]);
    const body = new FormData(form);
    body.set("video", file);
    // A dropped folder cannot be read, and sending it would look like a lost connection.
    const readable = await file.slice(0, 1).arrayBuffer().catch(() => null);
    const { error } = !readable
      ? { error: phrases.unreadable }
      : await send(form.action, body, {
          onProgress: (share) => (progress.value = share),
          onOffline: (sentence) => (status.textContent = sentence),
        });
    if (error === undefined) return refresh();
    const note = Object.assign(document.createElement("li"), { className: "warning" });
    note.textContent = `${file.name}: ${error}`;
    form.querySelector("[data-errors]").append(note);
  }

  async function add(files) {
    const byName = new Intl.Collator(undefined, { numeric: true });
    waiting.push(...[...files].sort((one, other) => byName.compare(one.name, other.name)));
    if (busy || !form.reportValidity()) return; // they wait for the speaker's name
    busy = true;
    while (waiting.length) {
      sending.hidden = false;
      await sendOne(waiting.shift());
    }
    busy = false;
    sending.hidden = true;
  }

  function addChosen() {
    add(chooser.files);
    chooser.value = "";
  }

  if (chooser.files.length) addChosen(); // they were chosen before this script had loaded
  form.addEventListener("change", addChosen);
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("dragover", (event) => {
    if (event.target.type === "file" || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.toggleAttribute("data-dragging", true);
  });
  document.addEventListener("dragleave", () => form.removeAttribute("data-dragging"));
  document.addEventListener("drop", (event) => {
    if (event.target.type === "file" || !event.dataTransfer.files.length) return;
    event.preventDefault();
    form.removeAttribute("data-dragging");
    add(event.dataTransfer.files);
  });
}

document.querySelectorAll("[data-drop]").forEach(start);
