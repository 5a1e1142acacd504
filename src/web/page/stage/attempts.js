// The plans that a user has played or replayed on one puzzle, so that a new one never destroys the one before it.

import { mergeBy } from "../files/backup.js";
import { kept, remember, settingsIn } from "../files/storage.js";

/**
 * @typedef {object} Attempt
 * @property {string} plan
 * @property {string} title Empty for one that is not worth keeping.
 * @property {number} length In steps.
 * @property {number} byHand How many of its first steps the user took.
 * @property {number} [unique] How many of its steps the attempt that followed it lacks, if not all.
 */
/** @typedef {Attempt & { at: number, earlier: Attempt[] }} Bookmark `at` is infinite at the end. */

export const OWN = "Your moves";
export const ASSISTED = "Your moves after a replay";
const MOST_OF_A_TITLE = 5;

/** @type {Bookmark} JSON writes infinity as null, which is read as the default. */
export const BLANK = { plan: "", title: OWN, length: 0, byHand: Infinity, at: Infinity, earlier: [] };

/**
 * The list with one more at its front. Of too many of one title, the one goes that has the least of its own.
 * @param {Attempt[]} attempts
 * @param {Attempt} attempt
 */
export function withAttempt(attempts, { plan, title, length, byHand, unique }) {
  if (!plan || !title) return attempts;
  const others = attempts.filter((other) => other.plan !== plan || other.title !== title);
  const alike = others.filter((other) => other.title === title);
  const worth = (/** @type {Attempt} */ it) => it.unique ?? it.length;
  const [spare] = alike.length < MOST_OF_A_TITLE ? [] : alike.reverse().sort((a, b) => worth(a) - worth(b));
  const newest = { plan, title, length, byHand: Math.min(byHand, length), unique };
  return [newest, ...others.filter((other) => other !== spare)];
}

/**
 * One bookmark, with all the attempts of another among its earlier ones.
 * @param {Bookmark} ours
 * @param {Bookmark} theirs
 * @returns {Bookmark}
 */
export function merged(ours, theirs) {
  if (!ours.plan && !ours.earlier.length) return theirs;
  const attempts = [theirs, ...theirs.earlier].filter(({ plan }) => plan !== ours.plan);
  return { ...ours, earlier: attempts.reduceRight(withAttempt, ours.earlier) };
}

/** A bookmark in the storage, where another tab may change it too. */
export class StoredBookmark {
  #key;
  /** The stored text, as this tab last saw it. */
  #stored;
  /** This tab's own bookmark at that time. */
  #own;

  /** @param {string} key */
  constructor(key) {
    this.#key = key;
    this.#stored = kept(key);
    this.value = settingsIn(this.#stored, BLANK);
    this.#own = JSON.stringify(this.value);
  }

  /**
   * Gives the earlier attempts, to which another tab's have been added.
   * @param {Bookmark} bookmark
   */
  record(bookmark) {
    if (JSON.stringify({ ...BLANK, ...bookmark }) === this.#own) return bookmark.earlier;
    const stored = kept(this.#key);
    this.value = stored === this.#stored ? bookmark : merged(bookmark, settingsIn(stored, BLANK));
    remember(this.#key, this.value);
    this.#stored = kept(this.#key);
    this.#own = JSON.stringify({ ...BLANK, ...this.value });
    return this.value.earlier;
  }
}

for (const kind of ["level", "story"]) {
  mergeBy(kind, (ours, theirs) => JSON.stringify(merged(settingsIn(ours, BLANK), settingsIn(theirs, BLANK))));
}
