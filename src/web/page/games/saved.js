// What is stored of the matches under one set of rules. A match that another one replaces is kept as an earlier one.

import { mergeBy } from "../files/backup.js";
import { recall, remember, settingsIn } from "../files/storage.js";

const MOST_EARLIER = 12;

/** @typedef {{ variant: string, size: number, exact: boolean }} Setup The variant is empty for a file's first game. */
/** @typedef {Setup & { past: string[] }} Played */
/** @typedef {Played & { computers: boolean[], seconds: number, earlier: Played[] }} Saved */

/** @type {Saved} */
const BLANK = { past: [], variant: "", size: 15, exact: false, computers: [], seconds: 1, earlier: [] };

export class SavedMatches {
  #key;

  /** @param {string} key */
  constructor(key) {
    this.#key = key;
  }

  /** It is read anew each time, since another tab may have changed it. */
  get value() {
    return recall(this.#key, BLANK);
  }

  /** @param {Partial<Saved>} change */
  change(change) {
    const before = this.value;
    remember(this.#key, keeping({ ...before, ...change }, before));
  }

  /**
   * Goes on with the latest match that had this setup, if there is one.
   * @param {Partial<Setup>} change
   */
  setUp(change) {
    const before = this.value;
    const latest = [before, ...before.earlier].find((it) => isSetUpAlike(it, { ...before, ...change }));
    this.change({ ...change, past: latest?.past ?? [] });
  }

  /** @param {Played} match Becomes an earlier one, unless its moves are kept already. */
  keep(match) {
    const before = this.value;
    if (!isKept(match, before)) remember(this.#key, keeping(before, match));
  }

  /**
   * @param {string} old
   * @param {string} variant
   */
  renameVariant(old, variant) {
    const renamed = (/** @type {Played} */ it) => (it.variant === old ? { ...it, variant } : it);
    const before = this.value;
    remember(this.#key, { ...renamed(before), earlier: before.earlier.map(renamed) });
  }
}

/**
 * @param {Played} match
 * @returns {Played}
 */
export function played({ past, variant, size, exact }) {
  return { past, variant, size, exact };
}

/**
 * @param {Played} one
 * @param {Played} other
 */
export function isSameMatch(one, other) {
  return continues(one, other) && continues(other, one);
}

/**
 * @param {Saved} saved
 * @param {Played} match
 * @returns {Saved}
 */
function keeping(saved, match) {
  const others = saved.earlier.filter((it) => !continues(saved, it));
  if (isKept(match, saved)) return { ...saved, earlier: others };
  const older = others.filter((it) => !continues(match, it));
  // The shortest make room, so that a few idle clicks do not push out a long match.
  const byLength = older.toSorted((one, other) => other.past.length - one.past.length);
  const longest = byLength.slice(0, MOST_EARLIER - 1);
  return { ...saved, earlier: [played(match), ...older.filter((it) => longest.includes(it))] };
}

/**
 * @param {Played} match
 * @param {Saved} saved
 */
function isKept(match, saved) {
  return !match.past.length || [saved, ...saved.earlier].some((it) => continues(it, match));
}

/**
 * @param {Played} longer
 * @param {Played} shorter
 */
function continues(longer, shorter) {
  return isSetUpAlike(longer, shorter) && shorter.past.every((move, index) => move === longer.past[index]);
}

/**
 * @param {Setup} one
 * @param {Setup} other
 */
function isSetUpAlike(one, other) {
  return one.variant === other.variant && one.size === other.size && one.exact === other.exact;
}

// Two browsers may have played apart.
mergeBy("match", (ours, theirs) => {
  const other = settingsIn(theirs, BLANK);
  const matches = [played(other), ...other.earlier];
  return JSON.stringify(matches.reduceRight(keeping, settingsIn(ours, BLANK)));
});
