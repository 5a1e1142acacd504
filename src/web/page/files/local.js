// Texts by key, held in memory and written through to the browser's storage, which may be full, cleared or missing.

import { reachesDisk } from "../backend.js";
import { notify } from "../notice.js";
import { checksum } from "./hashes.js";

export const PREFIX = "sitcalc:";
const VERSION_KEY = `${PREFIX}version`;
const VERSION = "2";
/** A storage that is cleared by anything but another tab sends no event. */
const CLEARING_CHECK_MS = 1000;

/** @type {Map<string, string>} */
const texts = new Map();
/** @type {Set<string>} The keys whose texts the browser has not taken. */
export const unstored = new Set();
/** @type {((key: string) => void)[]} */
const listeners = [];
const store = open();
let isVersionStored = false;

export const isAvailable = store !== null;

/** @param {string} key */
export function get(key) {
  return texts.get(key) ?? null;
}

export function keys() {
  return [...texts.keys()];
}

/**
 * If the browser does not take the text, it still has the earlier one.
 * @param {string} key
 * @param {string | null} text Null removes it.
 */
export function set(key, text) {
  recoverFromClearing();
  hold(key, text);
  write(key);
  // That may have made room.
  if (text === null) [...unstored].forEach(write);
}

/**
 * Sets a text in memory alone.
 * @param {string} key
 * @param {string | null} text
 */
export function hold(key, text) {
  if (text === null) texts.delete(key);
  else texts.set(key, text);
}

/** @param {(key: string) => void} listener Hears of changes that are made outside this tab. */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {string} key */
export function announce(key) {
  listeners.forEach((listener) => listener(key));
}

/** What a later version has stored is neither read nor touched. */
function open() {
  let storage;
  try {
    storage = localStorage;
  } catch {
    // The browser's settings forbid it.
  }
  if (!storage) {
    const outlook = reachesDisk()
      ? "Only sitcalc serve keeps your work, while it runs."
      : "A reload would lose your work, so download it.";
    notify(`This browser lets the page store nothing. ${outlook}`);
    return null;
  }
  const version = storage.getItem(VERSION_KEY);
  if (version !== null && version !== "1" && version !== VERSION) {
    notify("A newer sitcalc has stored work in this browser. This one neither shows nor changes it.");
    return null;
  }
  if (version === "1") upgrade(storage);
  for (const key of Object.keys(storage)) {
    if (key.startsWith(PREFIX) && key !== VERSION_KEY) hold(key.slice(PREFIX.length), storage.getItem(key));
  }
  return storage;
}

/**
 * Format 1 has a `base` for every file. Now one marks an edit, which a file that is as it was opened is not.
 * The keys that need the server's help are moved later, by `Shelf.give` and `adoptProgress`.
 * @param {Storage} storage
 */
function upgrade(storage) {
  const start = `${PREFIX}file:`;
  for (const key of Object.keys(storage).filter((key) => key.startsWith(start))) {
    const base = `${PREFIX}base:${key.slice(start.length)}`;
    if (storage.getItem(base) === checksum(storage.getItem(key) ?? "")) storage.removeItem(base);
  }
}

/** @param {string} key */
function write(key) {
  unstored.add(key);
  if (!store) return;
  const text = get(key);
  try {
    if (text === null) store.removeItem(PREFIX + key);
    else store.setItem(PREFIX + key, text);
    unstored.delete(key);
  } catch {
    // It is full.
  }
}

/** The version is stored first, so a storage that has lost it has been cleared. */
function recoverFromClearing(isKnownToBeCleared = false) {
  if (!store) return;
  const version = store.getItem(VERSION_KEY);
  if (isKnownToBeCleared || (version === null && isVersionStored)) {
    notify("The browser's storage was cleared. This tab still had your work, and has stored it again.");
    keys().forEach(write);
  }
  try {
    if (version === null || version === "1") store.setItem(VERSION_KEY, VERSION);
    isVersionStored = true;
  } catch {
    isVersionStored = false;
  }
}

recoverFromClearing();
setInterval(() => recoverFromClearing(), CLEARING_CHECK_MS);
addEventListener("storage", (event) => {
  if (!store || event.storageArea !== store) return;
  if (event.key === null) return recoverFromClearing(true);
  if (!event.key.startsWith(PREFIX) || event.key === VERSION_KEY) return;
  const key = event.key.slice(PREFIX.length);
  const text = store.getItem(event.key);
  // With the version gone too, the text was cleared and not removed.
  if (text === get(key) || store.getItem(VERSION_KEY) === null) return;
  hold(key, text);
  unstored.delete(key);
  announce(key);
});
