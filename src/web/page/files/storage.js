// What the page keeps: in the browser, with a copy on the server's side. docs/workbench-internals.md has the format.

import { reachesDisk } from "../backend.js";
import { notify } from "../notice.js";
import { backUp, isBackedUp, send } from "./backup.js";
import * as local from "./local.js";

/** Where the user is. Each tab has its own, and a new one starts from the latest. */
const PLACES = /^(levels|axioms|games|served|place:.*)$/;
/** @type {Map<string, string | null>} */
const places = new Map();

/**
 * @param {string} key
 * @param {string | null} text Null removes it.
 */
export function keep(key, text) {
  if (PLACES.test(key)) pin(key, text);
  if (text === local.get(key)) return;
  const wasStored = !local.unstored.has(key);
  local.set(key, text);
  backUp(key);
  if (local.isAvailable && wasStored && local.unstored.has(key)) warnOfFullStorage(key);
}

/** @param {string} key */
export function kept(key) {
  if (!PLACES.test(key)) return local.get(key);
  const text = pinned(key) ?? local.get(key);
  pin(key, text);
  return text;
}

/**
 * Gives a text another key. The old one stays in the browser until the new one is secured.
 * @param {string} from
 * @param {string} to
 */
export function move(from, to) {
  const text = kept(from);
  if (text === null) return;
  keep(to, text);
  if (!isAtRisk(to)) return keep(from, null);
  local.hold(from, null);
  isSecured(to).then((isSafe) => {
    if (!isSafe || local.get(from) !== null) return;
    local.set(from, null);
    backUp(from);
  });
}

/**
 * Whether the browser or the server has come to hold the key's text.
 * @param {string} key
 */
export async function isSecured(key) {
  if (local.unstored.has(key)) await send();
  return !isAtRisk(key);
}

/**
 * The names in the keys `KIND:NAME`.
 * @param {string} kind
 */
export function namesOf(kind) {
  return local.keys().flatMap((key) => nameIn(key, kind) ?? []);
}

/**
 * Gives each text of a kind now, and again whenever one is changed outside this tab.
 * @param {string} kind
 * @param {(name: string, text: string | null) => void} take
 */
export function watch(kind, take) {
  const offer = (/** @type {string} */ key) => {
    const name = nameIn(key, kind);
    if (name !== null) take(name, local.get(key));
  };
  local.keys().forEach(offer);
  local.onChange(offer);
}

/**
 * @param {string} key
 * @param {object} settings
 */
export function remember(key, settings) {
  keep(key, JSON.stringify(settings));
}

/**
 * @template {Record<string, unknown>} Settings
 * @param {string} key
 * @param {Settings} defaults
 */
export function recall(key, defaults) {
  return settingsIn(kept(key), defaults);
}

/**
 * The settings in a stored text, as far as each is of its default's kind.
 * @template {Record<string, unknown>} Settings
 * @param {string | null} text
 * @param {Settings} defaults
 * @returns {Settings}
 */
export function settingsIn(text, defaults) {
  try {
    const stored = Object.entries(JSON.parse(text ?? "{}"));
    const sound = stored.filter(([name, value]) => value?.constructor === defaults[name]?.constructor);
    return { ...defaults, ...Object.fromEntries(sound) };
  } catch {
    return defaults;
  }
}

/**
 * A key that is just its kind has the empty name.
 * @param {string} key
 * @param {string} kind
 */
function nameIn(key, kind) {
  return key === kind || key.startsWith(`${kind}:`) ? key.slice(kind.length + 1) : null;
}

/** @param {string} key */
function isAtRisk(key) {
  return local.unstored.has(key) && !isBackedUp(key);
}

/** @param {string} key */
function warnOfFullStorage(key) {
  const what = nameIn(key, "file") ?? "your latest work";
  const outlook = reachesDisk()
    ? "It is kept on disk by sitcalc serve, as long as that runs."
    : "A reload would lose it, so download it.";
  notify(`The browser cannot keep ${what}: its storage is full. ${outlook} Remove files to make room.`);
}

/**
 * The text that this tab alone keeps.
 * @param {string} key
 */
export function pinned(key) {
  return places.get(key) ?? (local.isAvailable ? sessionStorage.getItem(local.PREFIX + key) : null);
}

/**
 * Keeps a text for this tab alone.
 * @param {string} key
 * @param {string | null} text
 */
export function pin(key, text) {
  places.set(key, text);
  try {
    if (text === null) sessionStorage.removeItem(local.PREFIX + key);
    else sessionStorage.setItem(local.PREFIX + key, text);
  } catch {
    // After a reload, the tab starts from the latest place of any tab.
  }
}

addEventListener("beforeunload", (event) => {
  if ([...local.unstored].some((key) => !PLACES.test(key) && isAtRisk(key))) event.preventDefault();
});
