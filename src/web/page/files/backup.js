// Keeps the browser's storage in step with the server's copy of it, which all ports of this browser share.
//
// Beside each key, `sent:KEY` has the stamp of the text that both sides last had. That tells which side has changed.

import { askOnce } from "../api.js";
import { reachesDisk } from "../backend.js";
import { Unreachable } from "../backends/unreachable.js";
import { coalesced, messageOf } from "../jobs.js";
import { notify } from "../notice.js";
import { fingerprint } from "./hashes.js";
import * as local from "./local.js";

/** @typedef {(key: string) => string | null} Lookup The server's text of any key. */
/** @typedef {(ours: string, theirs: string, name: string, theirText: Lookup) => string} Merge */

const SENT = "sent:";
/** Names this browser storage, so that the server can tell a second change from a rival one. */
const WRITER = "writer";
/** Names this browser's copy on the server. It is also a cookie, since only those are the same for every port. */
const PROFILE = "profile";
const PROFILE_COOKIE = "sitcalc-profile";
const COOKIE_SECONDS = 400 * 24 * 60 * 60;
const MOST_KEYS_A_REQUEST = 50;
const MOST_LETTERS_A_REQUEST = 1_000_000;

/** @type {Set<string>} The keys that may have changed since they were sent. */
const touched = new Set();
/** @type {Map<string, Merge>} */
const merges = new Map();
/** @type {string | undefined} For a tab whose texts the browser has not taken, and so other tabs do not know. */
let ownWriter;
/** @type {(() => void) | undefined} A failure is told once, and not at every move. */
let withdrawFailure;

/**
 * Says what becomes of a kind of key that both sides have changed. Otherwise the longer text stays.
 * @param {string} kind
 * @param {Merge} merge
 */
export function mergeBy(kind, merge) {
  merges.set(kind, merge);
}

/** @param {string} key */
export function backUp(key) {
  if (!isShared(key)) return;
  touched.add(key);
  // A whole action's changes go together.
  queueMicrotask(sendSoon);
}

/** @param {string} key */
export function isBackedUp(key) {
  return !isShared(key) || stampOf(key) === local.get(SENT + key);
}

/** Sends all that has changed here. */
export function send() {
  return inTurn(async () => {
    for (let changes = nextChanges(); changes.length; changes = nextChanges()) {
      const { conflicts } = await askOnce("backup", { profile: profile(), changes }).catch((error) => {
        // A text that the server cannot take must not hold up the others.
        changes.forEach(({ record }) => touched.delete(record.key) && touched.add(record.key));
        throw error;
      });
      const refused = new Set(conflicts.map(({ key }) => key));
      for (const { record } of changes) if (!refused.has(record.key)) markSent(record.key, record.stamp);
      reconcile(conflicts);
    }
    withdrawFailure?.();
    withdrawFailure = undefined;
  });
}

const sendSoon = coalesced(send);

/** Takes over what has changed on the server's side. */
export function restore() {
  return inTurn(async () => {
    const { records } = await askOnce("restore", { profile: profile() });
    const known = new Set(records.map(({ key }) => SENT + key));
    for (const key of local.keys()) if (key.startsWith(SENT) && !known.has(key)) local.set(key, null);
    reconcile(records);
    local.keys().forEach(backUp);
  });
}

/**
 * Tabs that share a browser storage take turns.
 * @param {() => Promise<void>} job
 */
async function inTurn(job) {
  if (!reachesDisk()) return;
  try {
    await navigator.locks.request("sitcalc:backup", job);
  } catch (error) {
    if (error instanceof Unreachable) return;
    withdrawFailure ??= notify(
      `The server cannot keep a copy of your work, so only this browser has it, for this port: ${messageOf(error)}`,
    );
  }
}

function nextChanges() {
  const changes = [];
  let letters = 0;
  for (const key of touched) {
    if (isBackedUp(key)) {
      touched.delete(key);
      continue;
    }
    const text = local.get(key);
    letters += text?.length ?? 0;
    if (changes.length === MOST_KEYS_A_REQUEST || (changes.length && letters > MOST_LETTERS_A_REQUEST)) break;
    const record = { key, text, stamp: stampOf(key), writer: writer() };
    changes.push({ record, replaces: local.get(SENT + key) });
  }
  return changes;
}

/** @param {Backed[]} records */
function reconcile(records) {
  /** @type {Lookup} */
  const theirText = (key) => (records.find((record) => record.key === key) ?? { text: local.get(key) }).text;
  const changed = [];
  for (const record of records) {
    const text = settled(record, theirText);
    if (text !== local.get(record.key)) {
      local.set(record.key, text);
      changed.push(record.key);
    }
    markSent(record.key, record.stamp);
    backUp(record.key);
  }
  changed.forEach(local.announce);
}

/**
 * The text that a key is to have, given the server's.
 * @param {Backed} record
 * @param {Lookup} theirText
 */
function settled(record, theirText) {
  const { key, text: theirs } = record;
  const ours = local.get(key);
  if (ours === theirs || isBackedUp(key)) return theirs;
  if (record.stamp === local.get(SENT + key) || record.writer === writer()) return ours;
  if (ours === null || theirs === null) return ours ?? theirs;
  const [kind] = key.split(":");
  const merge = merges.get(kind);
  if (merge) return merge(ours, theirs, key.slice(kind.length + 1), theirText);
  return theirs.length > ours.length ? theirs : ours;
}

/**
 * @param {string} key
 * @param {string | null} stamp
 */
function markSent(key, stamp) {
  if (stamp === local.get(SENT + key)) return;
  // Beside the browser's older text, the new stamp would make that look like a change.
  if (local.unstored.has(key)) local.hold(SENT + key, stamp);
  else local.set(SENT + key, stamp);
}

/** @param {string} key */
function stampOf(key) {
  const text = local.get(key);
  return text === null ? null : fingerprint(text);
}

/** @param {string} key */
function isShared(key) {
  return key !== WRITER && key !== PROFILE && !key.startsWith(SENT);
}

/** So another browser, or a private window, starts empty. Browsers that store nothing share the empty name. */
function profile() {
  const cookie = () => document.cookie.match(`(?:^|; )${PROFILE_COOKIE}=([^;]+)`)?.[1];
  const stored = local.get(PROFILE);
  const name = cookie() ?? stored ?? crypto.randomUUID();
  document.cookie = `${PROFILE_COOKIE}=${name}; path=/; max-age=${COOKIE_SECONDS}; samesite=strict`;
  if (!cookie() && !local.isAvailable) return "";
  if (name !== stored) {
    // What was sent under another name is not in this copy.
    for (const key of local.keys()) if (key.startsWith(SENT)) local.set(key, null);
    local.set(PROFILE, name);
  }
  return name;
}

function writer() {
  if (!local.get(WRITER)) local.set(WRITER, crypto.randomUUID());
  if (local.unstored.size) ownWriter ??= crypto.randomUUID();
  return ownWriter ?? local.get(WRITER) ?? "";
}

// Another tab may have no secret.
local.onChange(backUp);
addEventListener("focus", coalesced(restore));
addEventListener("pagehide", () => {
  const changes = reachesDisk() ? nextChanges() : [];
  if (changes.length) navigator.sendBeacon("api/backup", JSON.stringify({ profile: profile(), changes }));
});
