// Keeps the served files in step with the disk: saves them, and notices when they change there.

import { askOnce } from "../api.js";
import { reachesDisk } from "../backend.js";
import { Unreachable } from "../backends/unreachable.js";
import { coalesced, messageOf } from "../jobs.js";
import { notify, offer } from "../notice.js";
import { earlierName } from "./shelf.js";
import { watch } from "./storage.js";
/** @import { Shelf } from "./shelf.js" */

const POLL_MS = 1500;

/** @type {Promise<unknown>} An answer from before a save must not be taken for news after it. */
let latestJob = Promise.resolve();
/** @type {Map<string, () => void>} By file: withdraws the notice about its state on disk. */
const notices = new Map();
/** @type {Set<string>} */
const conflicting = new Set();
/** @type {Map<string, () => void>} By message: withdraws an error that the server told with the files. */
const errors = new Map();

/**
 * The files that the page starts with. Without the disk, those are the examples.
 * @returns {Promise<Given[]>}
 */
export async function givenFiles() {
  try {
    if (reachesDisk()) return await readAll();
  } catch (error) {
    if (!(error instanceof Unreachable)) notify(messageOf(error));
  }
  try {
    return (await askOnce("examples", {})).files;
  } catch (error) {
    if (error instanceof Unreachable) return [];
    notify(`The workbench cannot start: ${messageOf(error)}. Reload the page to try again.`);
    // Nothing works without the back end, so the page must not go on, and lose the link in its address.
    return new Promise(() => {});
  }
}

/** @param {Shelf} shelf */
export function watchDisk(shelf) {
  shelf.names().forEach((name) => tellOfConflict(shelf, name));
  shelf.onChange((name) => tellOfConflict(shelf, name));
  if (!errors.size && !shelf.names().some((name) => shelf.isServed(name))) return;
  const poll = coalesced(async () => {
    // The next round tries again, and a server that is away has its own notice.
    if (reachesDisk() && !document.hidden) await refresh(shelf).catch(() => {});
  });
  setInterval(poll, POLL_MS);
  addEventListener("focus", poll);
  // Another tab's edit goes when it is saved.
  watch("file", (_, text) => text === null && poll());
}

/**
 * Takes over what has changed on disk.
 * @param {Shelf} shelf
 */
export function refresh(shelf) {
  return inTurn(async () => {
    const { stamps } = await askOnce("stamps", {});
    const names = [...shelf.names(), ...Object.keys(stamps)];
    if (names.some((name) => stamps[name] !== shelf.given(name)?.stamp)) takeChanges(shelf, await readAll());
  });
}

/**
 * Writes a served file, unless that would overwrite a change on disk. Returns whether it did.
 * @param {Shelf} shelf
 * @param {string} name
 * @param {Given} [overwritten] The one version on disk that the user has agreed to lose.
 */
export async function save(shelf, name, overwritten) {
  try {
    if (!overwritten) await refresh(shelf);
    if (await inTurn(() => write(shelf, name, overwritten))) return true;
    await refresh(shelf);
    const onDisk = shelf.given(name);
    const text = `${name} is not saved, since it has changed on disk${overwritten ? " again" : ""}. Revert takes the file on disk.`;
    tell(name, offer(text, { "Overwrite it": () => onDisk && overwrite(shelf, onDisk) }));
  } catch (error) {
    tell(name, offer(`${name} is not saved. ${messageOf(error)}`, {}));
  }
  return false;
}

/**
 * @param {Shelf} shelf
 * @param {Given} file
 */
async function overwrite(shelf, file) {
  if (!(await save(shelf, file.name, file))) return;
  offer(`${file.name} is overwritten.`, { "Keep what it had": () => keepCopy(shelf, file) });
}

/**
 * @param {Shelf} shelf
 * @param {string} name
 * @param {Given} [overwritten]
 */
async function write(shelf, name, overwritten) {
  if (!overwritten && shelf.hasConflict(name)) return false;
  const [text, stamp] = [shelf.text(name), (overwritten ?? shelf.given(name))?.stamp];
  const bytes = overwritten || !stamp ? shelf.bytes(name) : undefined;
  const { saved } = await askOnce("save", { name, text, stamp, bytes });
  if (!saved) return false;
  shelf.giveSaved(saved, text);
  tell(name);
  // The text may consult a file that is not served, which the server tells with the files.
  takeChanges(shelf, await readAll());
  return true;
}

async function readAll() {
  const answer = await askOnce("files", {});
  for (const [message, withdraw] of errors) {
    if (answer.errors.includes(message)) continue;
    withdraw();
    errors.delete(message);
  }
  for (const message of answer.errors) if (!errors.has(message)) errors.set(message, notify(message));
  return answer.files;
}

/**
 * @param {Shelf} shelf
 * @param {Given[]} files
 */
function takeChanges(shelf, files) {
  for (const file of files) {
    const old = shelf.given(file.name);
    if (file.stamp === old?.stamp) continue;
    const shownBefore = shelf.text(file.name);
    shelf.give(file);
    if (!old || shelf.text(file.name) === shownBefore) continue;
    const text = `${file.name} has changed on disk, and this is its new text.`;
    tell(file.name, offer(text, { "Keep the old one too": () => keepCopy(shelf, old) }));
  }
  // A file that is gone keeps its text here, and Save makes it anew.
  for (const old of shelf.names().flatMap((name) => shelf.given(name) ?? [])) {
    if (old.stamp && !files.some(({ name }) => name === old.name)) shelf.lose(old.name);
  }
}

/**
 * @param {Shelf} shelf
 * @param {Given} file
 */
function keepCopy(shelf, { name, text, bytes }) {
  notify(`The earlier text of ${name} is now ${shelf.add(earlierName(name), text, bytes ?? "")}.`);
}

/**
 * @param {Shelf} shelf
 * @param {string} name
 */
function tellOfConflict(shelf, name) {
  if (!shelf.hasConflict(name)) {
    if (conflicting.delete(name)) tell(name);
  } else if (!conflicting.has(name)) {
    conflicting.add(name);
    const text = `${name} has changed on disk since you edited it here. This is your edit; Revert takes the file on disk.`;
    tell(name, notify(text));
  }
}

/**
 * Withdraws a file's notice, and notes the one that takes its place.
 * @param {string} name
 */
function tell(name, withdrawNext = () => {}) {
  notices.get(name)?.();
  notices.set(name, withdrawNext);
}

/**
 * @template Result
 * @param {() => Promise<Result>} job
 */
function inTurn(job) {
  const result = latestJob.then(job);
  latestJob = result.catch(() => {});
  return result;
}
