// The practice WebSocket. A take is held here until its verdict comes, and is sent again from its
// start after any break. The server knows it by its key, so it counts once.

import { pagesLoad } from "../pages.js";

export const [GLANCE, PICTURE, PIECE, SOUND] = [1, 2, 3, 4];

const HEADER_BYTES = 9;
const MOST_QUEUED_BYTES = 64 * 1024; // so that what a take no longer needs is never sent
const RETRY_MS = [300, 1000, 2000, 5000];
const SILENCE_MS = { live: 30_000, file: 120_000 }; // after which an open socket is taken for dead
const OPENING_MS = 10_000; // after which a socket that neither opens nor fails is given up
const PING_MS = 1000; // of quiet in a live take, after which the server is asked for a sign of life
const UNHEARD_MS = 4000; // of quiet, after which the page is told that the network is cut

export function part(kind, time, data) {
  const message = new Uint8Array(HEADER_BYTES + data.length);
  const header = new DataView(message.buffer);
  header.setUint8(0, kind);
  header.setFloat64(1, time);
  message.set(data, HEADER_BYTES);
  return message;
}

/** Plain HTTP has no `crypto.randomUUID`, and a file can still be sent from there. */
function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Connection {
  #socket = null;
  #take = null;
  #sent = 0;
  #failures = 0;
  #active = 0;
  #heard = 0;
  #hasPinged = false;
  #isQuiet = false;
  #hasOpened = false;
  #pagesLoaded = false; // just before the latest try to open
  #isBlocked = false;
  #listener;

  /** `listener` has framing, phase, verdict and refusal for messages, online(boolean) and blocked(boolean). */
  constructor(listener) {
    this.#listener = listener;
    this.#open();
    setInterval(() => this.#pump(), 100);
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** A cut network leaves a socket open for minutes, so this also listens for silence. */
  get isOnline() {
    return this.isOpen && !this.#isQuiet;
  }

  /** Pages load, but no socket has ever opened: an untrusted certificate on an iPad, or a filter. */
  get isBlocked() {
    return this.#isBlocked;
  }

  get holdsTake() {
    return this.#take !== null;
  }

  glance(jpeg) {
    if (this.isOpen && !this.#socket.bufferedAmount) this.#socket.send(part(GLANCE, 0, jpeg));
  }

  /** `fields` are reference, run and live. Follow with `add` for each part, then `end`. */
  begin(fields) {
    const key = newKey();
    this.#take = { key, live: fields.live, messages: [JSON.stringify({ type: "begin", key, ...fields })] };
    this.resend();
  }

  add(message) {
    this.#take?.messages.push(message);
    this.#pump();
  }

  end() {
    this.add(JSON.stringify({ type: "end" }));
  }

  resend() {
    Object.assign(this.#take, { refused: false, hasEnough: false });
    this.#sent = 0;
    this.#active = this.#heard = performance.now();
    this.#pump();
  }

  drop() {
    this.#take = null;
  }

  /** Drops a take that has not ended. The server forgets it when its socket closes. */
  abandon() {
    this.drop();
    if (this.isOpen) this.#reopen();
  }

  #pump() {
    const take = this.#take;
    if (!take || take.refused || !this.isOpen) return;
    while (!take.hasEnough && this.#sent < take.messages.length && this.#socket.bufferedAmount < MOST_QUEUED_BYTES) {
      this.#socket.send(take.messages[this.#sent++]);
      this.#active = performance.now();
    }
    if (take.live) this.#listenForLife();
    if (performance.now() - this.#active > SILENCE_MS[take.live ? "live" : "file"]) this.#reopen();
  }

  #listenForLife() {
    const quiet = performance.now() - this.#heard;
    if (quiet > PING_MS && !this.#hasPinged) {
      this.#hasPinged = true;
      this.#heard = performance.now() - PING_MS; // a tab that was asleep gives it time to answer
      this.#socket.send(JSON.stringify({ type: "ping" }));
    } else if (quiet > UNHEARD_MS && !this.#isQuiet) {
      this.#isQuiet = true;
      this.#listener.online(false);
    }
  }

  #hear() {
    const wasQuiet = this.#isQuiet;
    this.#heard = performance.now();
    this.#hasPinged = this.#isQuiet = false;
    if (wasQuiet) this.#listener.online(true);
  }

  #open() {
    const address = new URL("/ws/practice/", location);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(address));
    const limit = setTimeout(() => socket.readyState === WebSocket.CONNECTING && socket.close(), OPENING_MS);
    socket.onopen = () => {
      clearTimeout(limit);
      this.#hasOpened = true;
      this.#setBlocked(false);
      this.#hear();
      this.#listener.online(true);
      if (this.#take && !this.#take.refused) this.resend();
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#reopen();
  }

  async #reopen() {
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#listener.online(false);
    if (!this.#hasOpened) await this.#lookForABlock();
    setTimeout(() => this.#open(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
  }

  // A server that answered both before and after the failure was not just starting or stopping.
  async #lookForABlock() {
    const before = this.#pagesLoaded;
    this.#pagesLoaded = await pagesLoad();
    if (before && this.#pagesLoaded) this.#setBlocked(true);
  }

  #setBlocked(isBlocked) {
    if (isBlocked === this.#isBlocked) return;
    this.#isBlocked = isBlocked;
    this.#listener.blocked(isBlocked);
  }

  #receive(message) {
    this.#hear();
    if (message.type === "pong") return;
    this.#failures = 0;
    this.#active = performance.now();
    if (message.key && message.key.replaceAll("-", "") !== this.#take?.key) return;
    if (message.phase === "ended") this.#take.hasEnough = true;
    if (message.type === "verdict") this.#take = null;
    if (message.type === "refusal") {
      if (this.#take) this.#take.refused = true;
      this.#reopen();
    }
    this.#listener[message.type](message);
  }
}
