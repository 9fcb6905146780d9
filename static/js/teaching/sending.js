// Posts a form until the server answers. Each carries a key, so that a repeat is stored once.

import { readPhrases } from "../phrases.js";
import { guard } from "../unsent.js";

const RETRY_MS = 2000;
const SERVER_ERRORS = [500, 502, 503, 504];
const SERVER_ERROR_TRIES = 3;
const ASK_FIRST_BYTES = 2 ** 21;
const phrases = readPhrases(document.getElementById("sending-phrases"));
let unsent = 0;

guard(() => unsent > 0);

/** A version 4 UUID. crypto.randomUUID is missing on plain HTTP, where files can still be sent. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function post(address, body, onProgress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    request.open("POST", address);
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onloadend = () => resolve(request);
    request.send(body);
  });
}

/** Why the server would refuse this much. A browser would otherwise send it all before hearing. */
async function objection(address, body) {
  const size = [...body.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  if (size < ASK_FIRST_BYTES) return null;
  try {
    const reply = await fetch(address, { method: "OPTIONS", headers: { "Upload-Length": size } });
    return reply.ok ? null : (await reply.json()).error;
  } catch {
    return null; // offline: the upload itself waits for the server
  }
}

/** Signing in again changes the token that this page was given. */
function renewToken(body) {
  const token = document.cookie.match(/\bcsrftoken=(\w+)/)?.[1];
  if (token) body.set("csrfmiddlewaretoken", token);
}

async function deliver(address, body, { onProgress, onOffline }) {
  const error = await objection(address, body);
  if (error) return { error };
  for (let errors = 0; ; ) {
    renewToken(body);
    const reply = await post(address, body, onProgress);
    if (SERVER_ERRORS.includes(reply.status) ? ++errors === SERVER_ERROR_TRIES : reply.status) return read(reply);
    onOffline?.(phrases.offline);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function read(reply) {
  const { status, responseURL: url, responseText: text } = reply;
  if (new URL(url).searchParams.has("next")) return { error: phrases.signed_out, status };
  if (status < 300) return { text, url };
  const explained = reply.getResponseHeader("Content-Type") === "application/json";
  return { error: (explained && JSON.parse(text).error) || phrases.failed, status };
}

/**
 * Resolves to `{ text, url }`, or to `{ error, status }`. The same `body` may be sent again.
 * `onOffline` is given a sentence to show while it waits.
 */
export async function send(address, body, listeners = {}) {
  if (!body.has("key")) body.set("key", newKey());
  unsent += 1;
  try {
    return await deliver(address, body, listeners);
  } finally {
    unsent -= 1;
  }
}
