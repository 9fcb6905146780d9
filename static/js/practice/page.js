// The practice page: watch, your turn, compare.

import { STALLED_MS } from "../camera.js";
import { whenLasting } from "../lasting.js";
import { prefersStillness } from "../motion.js";
import { isSignedOut } from "../pages.js";
import { waveFile } from "../replay/wave.js";
import { guard } from "../unsent.js";
import { untilQuiet } from "../voice/loudspeaker.js";
import { showBlocked } from "./blocked.js";
import { compare } from "./compare.js";
import { Connection, PICTURE, PIECE, SOUND, part } from "./connection.js";
import { demonstrate } from "./demo.js";
import { Example } from "./example.js";
import { Mirror } from "./mirror.js";
import { prepare } from "./next-word.js";
import { sendForReview } from "./result.js";
import { byId, offer, restButton, say, showCue, showState } from "./screen.js";
import { listen, showVoice, startMicrophone, stopMicrophone } from "./voice.js";

const READY_MS = 700; // of resting lips before the cue; the server takes its noise estimate from them
const UNANSWERED_MS = 4000; // after which the cue comes without the server's word that the lips rest
const UNOPENED_MS = 2000; // after which filming starts without the server's word that it has room
const LONGEST_MS = 21_000; // the server ends every take sooner, when it can be reached
const OFFLINE_TURN_MS = 6000; // to say the word in, when no server can tell that it has been said
const VERDICT_MS = 150; // after a take ends, within which a verdict is shown with no flash of "checking"
const GLANCE_MS = { settled: 2000, unsettled: 700 };
const PROBLEM_MS = 4000; // for which advice on the camera does not replace a problem
const PIECE_BYTES = 256 * 1024;
const TRIES_BEFORE_HELP = 3;
const CAMERA_FAULTS = new Set(["insecure", "denied", "missing"]);
const PROBLEM_CUES = {
  no_face: "show_face",
  face_too_small: "come_closer",
  face_turned_away: "face_camera",
  no_lip_movement: "press",
};

const page = byId("practice");
const mirror = new Mirror(byId("mirror").querySelector("video"));
const connection = new Connection({ framing, phase, verdict, refusal, online, blocked });

let example = null;
let leaveState = null;
let advice = null;
let nextGlance = 0;
let problemUntil = 0;
let tries = 0;
let pictures = [];
let sounds = [];
let chosenFile = null;
let readiness = {};
let isFilming = false;
let hasSpoken = false;
let takeTimers = [];
let offlineTimer = null;
let picturesSeen = 0;
let cameraStarts = 0;

const inState = (...states) => states.includes(page.dataset.state);

function enter(state, panel) {
  leaveState?.();
  leaveState = null;
  showState(state, panel);
  showCue(null);
  showVoice(null);
  example.shown = inState("watch", "starting", "fault", "example");
  if (!document.activeElement?.offsetParent && tries) byId("go").focus({ preventScroll: true });
}

/** The page's word is new, whether the page has just loaded or has gone on to it. */
function openWord() {
  example = new Example(byId("example"), byId("watching"), byId("no-example"));
  mirror.view = example.view;
  tries = 0;
  if (!prefersStillness()) byId("sign")?.play().catch(() => {}); // it has controls of its own
}

async function goOn(address) {
  if (inState("leaving")) return;
  page.dataset.state = "leaving";
  offer("next", null);
  const show = await prepare(address);
  if (!inState("leaving")) return;
  if (!show) return location.assign(address);
  enter("leaving");
  show();
  openWord();
  restButton();
  watch();
  byId("top").querySelector("h1").focus();
  document.dispatchEvent(new CustomEvent("practice:word"));
}

/** The computer may be the next child's now, so nothing of this learner's is filmed or kept. */
function signedOut() {
  connection.drop();
  enter("signed_out");
  mirror.stop();
  stopMicrophone();
  say("failed", "signed_out");
  showCue("no_camera");
}

async function checkSignIn() {
  if (!inState("signed_out") && (await isSignedOut())) signedOut();
}

async function demo() {
  if (connection.holdsTake || inState("signed_out")) return;
  enter("demo", "demo");
  say("eye", "demo");
  offer("begin", () => watch());
  await example.loaded;
  if (inState("demo") && example.mouth) leaveState = demonstrate(byId("demo"), example.mouth.shapes);
}

/** `problem` is why the last take could not be checked, if that is what brings the learner here. */
async function watch(problem) {
  if ("noCamera" in page.dataset) return enter("example");
  if (connection.isBlocked) return showFault("blocked");
  enter("starting");
  if (!mirror.isOn && !problem) say("pending", "starting");
  offer("record", null);
  let fault = null;
  const start = ++cameraStarts;
  await mirror.start(cameraLost).catch((error) => (fault = CAMERA_FAULTS.has(error.message) ? error.message : "busy"));
  if (!inState("starting") || start !== cameraStarts) return;
  nextGlance = 0;
  problemUntil = problem ? performance.now() + PROBLEM_MS : 0;
  if (fault) {
    showFault(fault);
  } else {
    enter("watch");
    startMicrophone();
    showAdvice();
  }
  if (problem) say("unusable", problem);
  if (problem && !fault) showCue(PROBLEM_CUES[problem]);
  byId("stuck").hidden = !problem || tries < TRIES_BEFORE_HELP;
}

function showFault(cause) {
  enter("fault");
  page.dataset.fault = cause;
  say("unusable", cause);
  showCue("no_camera");
  if (cause === "insecure") offer("choose", () => byId("file").click());
  else if (cause === "blocked") offer("again", () => location.reload());
  else offer("retry", reopenCamera);
}

function reopenCamera() {
  forgetBlank();
  mirror.stop();
  watch();
}

function blocked(isBlocked) {
  showBlocked(isBlocked);
  if (!isBlocked) return void (inState("fault") && watch());
  if ("noCamera" in page.dataset || inState("signed_out", "leaving")) return;
  if (connection.holdsTake && !inState("ready")) return; // it is sent once the socket opens
  connection.drop();
  showFault("blocked");
}

/** Whether a take waits for pictures, and has had none since the last look. */
function lacksPictures() {
  const before = picturesSeen;
  picturesSeen = pictures.length;
  return picturesSeen === before && (inState("turn") || (inState("ready") && isFilming && !picturesSeen));
}

const isStalledFault = () => inState("fault") && page.dataset.fault === "stalled";
const isBlank = () => mirror.isBlank && (inState("starting", "watch", "ready", "turn") || isStalledFault());

function cameraBack() {
  if (isStalledFault() && mirror.isOn) watch();
}

function cameraStalled() {
  if (inState("turn") && hasSpoken) return endTake(); // the server judges what it has
  if (inState("ready", "turn")) connection.abandon();
  showFault("stalled");
}

function cameraLost() {
  if (inState("watch")) showFault("missing");
  if (inState("ready", "turn")) endTake();
}

function showAdvice() {
  offer(advice ? "anyway" : "record", record);
  if (performance.now() < problemUntil) return;
  showCue(advice);
  // A problem's sentence stays for slow readers, until there is something newer to say.
  if (advice) problemUntil = 0;
  if (!problemUntil) say(advice ? "camera" : "eye", advice ?? "watch");
}

function glance() {
  if (!inState("watch") || document.hidden || performance.now() < nextGlance) return;
  const jpeg = connection.isOpen && mirror.glance();
  if (!jpeg) return;
  nextGlance = performance.now() + GLANCE_MS.settled;
  connection.glance(jpeg);
}

function framing(found) {
  if (!inState("watch")) return;
  [advice, mirror.faces] = [found.advice, found.face ? [found.face, ...found.others] : []];
  page.dataset.framing = advice ?? "good";
  mirror.zoom(advice || mirror.faces.length > 1 ? null : found.face);
  nextGlance = performance.now() + GLANCE_MS[advice ? "unsettled" : "settled"];
  showAdvice();
}

function begin(file) {
  [pictures, sounds, chosenFile] = [[], [], file];
  const { run, session, question } = page.dataset;
  connection.begin({ reference: example.referenceId, run, session, question, live: !file });
}

function record() {
  enter("ready");
  say("pending", "ready");
  showCue("ready");
  offer("stop", null);
  isFilming = hasSpoken = false;
  readiness = {};
  begin(null);
  startMicrophone();
  const timer = setTimeout(film, connection.isOnline ? UNOPENED_MS : 0);
  leaveState = () => clearTimeout(timer);
}

/** The server is full. Nothing is filmed until it has room, so nobody speaks in vain. */
function queued() {
  if (inState("ready") && !isFilming) leaveState();
  else if (!inState("checking")) return;
  say("pending", "queued");
}

function film() {
  leaveState();
  if (untilQuiet()) {
    const timer = setTimeout(film, untilQuiet()); // the take must not hold the end of the example
    leaveState = () => clearTimeout(timer);
    return;
  }
  isFilming = true;
  say("pending", "ready");
  let zero = Infinity;
  const stopListening = listen((start, bytes) => {
    if (start < zero) return;
    const time = (start - zero) / 1000;
    sounds.push({ time, bytes });
    connection.add(part(SOUND, time, bytes));
  });
  const stopFilming = mirror.film((time, jpeg, first) => {
    zero = first;
    pictures.push({ time, jpeg });
    connection.add(part(PICTURE, time, jpeg));
  });
  readiness = { lips: !connection.isOnline };
  takeTimers = [
    setTimeout(noteReady, READY_MS, "pause"),
    setTimeout(noteReady, UNANSWERED_MS, "lips"),
    setTimeout(endTake, LONGEST_MS),
  ];
  leaveState = () => {
    stopListening();
    stopFilming();
    takeTimers.forEach(clearTimeout);
    clearTimeout(offlineTimer);
    offlineTimer = null;
  };
}

// A word begun before the lips have rested is not the take. The cue comes after it, and asks again.
function noteReady(what) {
  readiness[what] = true;
  if (readiness.pause && readiness.lips && inState("ready")) yourTurn();
}

function yourTurn() {
  showState("turn");
  showCue("turn");
  offer("stop", endTake);
  timeTurn(connection.isOnline);
}

/** The server ends a take when the lips rest. While it cannot be reached, a timer does. */
function timeTurn(isOnline) {
  if (isOnline) {
    say("recording", "turn");
    clearTimeout(offlineTimer);
    offlineTimer = null;
  } else {
    say("recording", "turn_offline");
    offlineTimer ??= setTimeout(endTake, OFFLINE_TURN_MS);
  }
}

function endTake() {
  connection.end();
  wait();
}

function wait() {
  enter("checking");
  offer("record", null);
  online(connection.isOnline);
}

async function upload(file) {
  if (file.size > page.dataset.mostBytes) return watch("over_limit");
  const data = await file.arrayBuffer().catch(() => null);
  if (!data) return watch("not_a_video");
  begin(file);
  for (let start = 0; start < data.byteLength; start += PIECE_BYTES) {
    connection.add(part(PIECE, 0, new Uint8Array(data).subarray(start, start + PIECE_BYTES)));
  }
  endTake();
}

function phase(message) {
  hasSpoken ||= message.phase === "speaking";
  if (message.phase === "queued") queued();
  else if (message.phase === "open") inState("ready") && !isFilming && film();
  else if (message.phase === "ended" && inState("ready", "turn")) takeTimers.push(setTimeout(endTake, VERDICT_MS));
  else if (inState("turn")) showCue(message.phase === "speaking" ? null : "turn");
  else noteReady("lips");
}

function online(isOnline) {
  if (!isOnline) checkSignIn();
  if (!isOnline && inState("ready") && !isFilming) film(); // the take is sent when it is back
  if (inState("turn")) timeTurn(isOnline);
  else if (!isOnline && inState("ready")) noteReady("lips");
  if (inState("checking")) say("pending", isOnline ? "checking" : "offline");
}

function refusal({ code }) {
  if (code === "signed_out") return signedOut();
  if (!connection.holdsTake) return;
  if (["over_limit", "unknown_word", "bad_message", "no_consent"].includes(code)) {
    connection.drop();
    return watch(code);
  }
  if (inState("ready", "turn")) connection.end();
  enter("refused");
  say("failed", code);
  offer("resend", () => {
    connection.resend();
    wait();
  });
}

function verdict(message) {
  const { attempt, result, sound, problem, origin } = message;
  document.dispatchEvent(new CustomEvent("practice:verdict", { detail: message }));
  const isSuccess = result === "match";
  tries = isSuccess ? 0 : tries + 1;
  restButton();
  if (problem) return watch(problem);
  enter("result");
  const isAboutSound = sound !== "not_checked" && (isSuccess || result === "lips_only");
  say(result, isAboutSound ? `sound_${sound}` : result);
  showVoice(sound === "not_checked" ? message.voice : null); // where sound counts, this says why not
  showCue(isSuccess ? "matched" : null);
  if (isSuccess) {
    page.querySelector(".steps .current")?.classList.add("matched");
    offer("next", () => byId("onward").requestSubmit());
  } else {
    offer("again", () => watch());
  }
  byId("once-more").hidden = !isSuccess;
  byId("stuck").hidden = tries < TRIES_BEFORE_HELP;
  leaveState = compare(attempt, asTaken(origin), checkSignIn);
}

/** What this page has of the take, on the track's time line, which starts at `origin`. */
function asTaken(origin) {
  const moved = (parts) => (origin === null ? [] : parts.map((part) => ({ ...part, time: part.time - origin })));
  return { pictures: moved(pictures), sound: chosenFile ?? (moved(sounds).length ? waveFile(moved(sounds)) : null) };
}

// On the page itself, since the controls that belong to one word are replaced with it.
page.addEventListener("click", ({ target }) => {
  if (target.closest("#help")) demo();
  if (target.closest("#upload") && inState("watch", "starting", "fault", "refused")) byId("file").click();
});
page.addEventListener("change", () => (mirror.view = example.view));
page.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id !== "onward" || form.method !== "get" || connection.holdsTake || inState("signed_out")) return;
  event.preventDefault();
  goOn(form.action);
});
document.addEventListener("practice:again", () => watch());
byId("once-more").onclick = () => {
  restButton();
  watch();
  byId("go").focus();
};
byId("slowly").onclick = () => {
  restButton();
  example.playSlowly();
  watch();
};
byId("file").onchange = async ({ target }) => {
  if (target.files.length) await upload(target.files[0]);
  target.value = "";
};
byId("result").onsubmit = async (event) => {
  event.preventDefault();
  if (!(await sendForReview(event.target))) say("failed", "not_sent");
};
guard(() => inState("checking", "refused") || (inState("turn") && (hasSpoken || !connection.isOnline)), { quiet: true });
setInterval(glance, 100);
whenLasting(lacksPictures, STALLED_MS, (isStalled) => isStalled && cameraStalled());
const forgetBlank = whenLasting(isBlank, STALLED_MS, (isStalled) => (isStalled ? cameraStalled() : cameraBack()));

openWord();
if ("new" in page.dataset) demo();
else watch();
