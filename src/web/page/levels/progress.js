// How far the user has come in each level. It is kept by the level's content, wherever that is met.

import { ask } from "../api.js";
import { clamp } from "../cells.js";
import { fingerprint } from "../files/hashes.js";
import { isSecured, keep, kept, recall, remember } from "../files/storage.js";
import { BLANK, OWN, StoredBookmark, merged, withAttempt } from "../stage/attempts.js";
/** @import { Shelf } from "../files/shelf.js" */

/** @typedef {Listed & { id: string }} Level The id is empty if the level cannot be read. */
/** @typedef {{ plan?: string, at?: number | null, byHand?: string }} OldGame */

const COMMENTS_AND_SPACES = /%.*|\s/g;

/**
 * A file's levels, each with the id of its content: of its board, or else of its clauses and those that it consults.
 * @param {string} file
 * @param {Shelf} shelf
 * @param {AbortSignal} [signal]
 */
export async function readLevels(file, shelf, signal) {
  const source = shelf.source(file);
  const { levels: listed, warnings, read } = await ask("levels", { source }, signal);
  const clauses = () => read.map((name) => source.files[name].replace(COMMENTS_AND_SPACES, "")).join("\n");
  const levels = listed.map((level) => {
    const content = level.rows.join("\n") || clauses();
    return { ...level, id: level.error ? "" : fingerprint(content) };
  });
  await adoptProgress(shelf.key(file), levels);
  signal?.throwIfAborted();
  return { levels, warnings };
}

/** @param {Level} level */
export function isSolved({ id }) {
  return kept(`solved:${id}`) !== null;
}

/** @param {Level} level */
export function markSolved({ id }) {
  keep(`solved:${id}`, "true");
}

/** @param {Level} level */
export function bookmarkOf({ id }) {
  return new StoredBookmark(`level:${id}`);
}

/**
 * The number of the level that was last open in a file. It moves along when levels are put in or taken out above it.
 * @param {string} key The file's.
 * @param {Level[]} [levels]
 */
export function placeIn(key, levels) {
  const { level, id, count } = recall(`place:${key}`, { level: 1, id: "", count: 0 });
  if (!levels) return level;
  if (!id || levels.length === count) return clamp(level, 1, levels.length);
  const numbers = levels.flatMap((it, index) => (it.id === id ? [index + 1] : []));
  const [nearest] = numbers.sort((one, other) => Math.abs(one - level) - Math.abs(other - level));
  return nearest ?? clamp(level, 1, levels.length);
}

/**
 * @param {string} key The file's.
 * @param {Level[]} levels
 * @param {number} level
 */
export function setPlace(key, levels, level) {
  remember(`place:${key}`, { level, id: levels[level - 1].id, count: levels.length });
}

/**
 * Files by content what format 1 stored by position. What belongs to a level that cannot be read now waits for it.
 * @param {string} key The file's.
 * @param {Level[]} levels
 */
async function adoptProgress(key, levels) {
  if (kept(`progress:${key}`) === null) return;
  const { level, solved, games } = recall(`progress:${key}`, {
    level: 1,
    solved: /** @type {number[]} */ ([]),
    games: /** @type {Record<string, OldGame | null>} */ ({}),
  });
  if (kept(`place:${key}`) === null) remember(`place:${key}`, { level });
  /** @type {{ solved: number[], games: Record<string, OldGame> }} */
  const rest = { solved: [], games: {} };
  const adopted = [];
  for (const number of solved) {
    const listed = levels[number - 1];
    if (listed?.id) {
      markSolved(listed);
      adopted.push(`solved:${listed.id}`);
    } else rest.solved.push(number);
  }
  for (const [number, game] of Object.entries(games)) {
    const listed = levels[Number(number) - 1];
    if (game && listed?.id) {
      const stored = bookmarkOf(listed);
      const isOpen = Number(number) === level;
      stored.record(isOpen ? merged(upgraded(game), stored.value) : merged(stored.value, upgraded(game)));
      adopted.push(`level:${listed.id}`);
    } else if (game) rest.games[number] = game;
  }
  if (!(await Promise.all(adopted.map(isSecured))).every(Boolean)) return;
  if (rest.solved.length || Object.keys(rest.games).length) remember(`progress:${key}`, rest);
  else keep(`progress:${key}`, null);
}

/**
 * In format 1, `byHand` is the latest plan that the user played.
 * @param {OldGame} game
 */
function upgraded({ plan = "", at, byHand = "" }) {
  const lengthOf = (/** @type {string} */ plan) =>
    plan.includes("(") ? plan.split(")").length - 1 : plan.length;
  const bookmark = { ...BLANK, plan, length: lengthOf(plan), at: at ?? Infinity };
  if (plan === byHand) return bookmark;
  const own = { plan: byHand, title: OWN, length: lengthOf(byHand), byHand: Infinity };
  return { ...bookmark, title: "The earlier plan", byHand: 0, earlier: withAttempt([], own) };
}
