// Each file's history of edits. The browser's own is one for the whole page, and knows nothing of files.

/** @import { Shelf } from "./shelf.js" */

/**
 * `kind` is the type of the input. A change that `continues` another is undone with it.
 * @typedef {{ start: number, removed: string, added: string, kind: string, continues: boolean }} Change
 */

/** @type {Map<string, UndoHistory>} By file, for all editors. */
const histories = new Map();

class UndoHistory {
  /** @type {Change[]} */
  #done = [];
  /** @type {Change[]} */
  #undone = [];
  #isGroupOpen = false;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  /**
   * @param {string} text
   * @param {string} kind
   * @param {number} caret After the change. Among equal letters, it tells which are new.
   */
  record(text, kind = "", caret = 0) {
    if (text === this.text) return;
    const change = { ...difference(this.text, text, caret), kind, continues: false };
    const last = this.#done.at(-1);
    if (last && this.#isGroupOpen) change.continues = continues(last, change);
    this.#done.push(change);
    this.#undone = [];
    this.#isGroupOpen = !change.added.includes("\n");
    this.text = text;
  }

  /** What is typed next is undone apart. */
  endGroup() {
    this.#isGroupOpen = false;
  }

  /** Gives the place for the caret, or null if there is nothing to undo. */
  undo() {
    let caret = null;
    for (let change = this.#done.pop(); change; change = change.continues ? this.#done.pop() : undefined) {
      caret = this.#replace(change.start, change.added, change.removed);
      this.#undone.push(change);
    }
    return caret;
  }

  /** Gives the place for the caret, or null if there is nothing to redo. */
  redo() {
    let caret = null;
    do {
      const change = this.#undone.pop();
      if (!change) break;
      caret = this.#replace(change.start, change.removed, change.added);
      this.#done.push(change);
    } while (this.#undone.at(-1)?.continues);
    return caret;
  }

  /**
   * @param {number} start
   * @param {string} old
   * @param {string} next
   */
  #replace(start, old, next) {
    this.endGroup();
    this.text = this.text.slice(0, start) + next + this.text.slice(start + old.length);
    return start + next.length;
  }
}

/**
 * @param {string} name
 * @param {Shelf} shelf
 */
export function historyOf(name, shelf) {
  const history = histories.get(name) ?? new UndoHistory(shelf.text(name));
  histories.set(name, history);
  return history;
}

/**
 * Takes in the changes that no editor of this tab makes.
 * @param {Shelf} shelf
 */
export function keepHistories(shelf) {
  shelf.onChange((name) => {
    const [history, text] = [histories.get(name), shelf.text(name)];
    if (!history || history.text === text) return;
    if (!shelf.has(name)) {
      histories.delete(name);
      const renamed = shelf.newName(name);
      if (renamed && shelf.text(renamed) === history.text) histories.set(renamed, history);
    } else if (shelf.isServed(name) && !shelf.isEdited(name)) {
      // The text came from the disk. An older one must not pass for an edit of it, which Save would write unasked.
      histories.delete(name);
    } else {
      history.record(text);
    }
  });
}

/**
 * @param {string} old
 * @param {string} text
 * @param {number} caret
 */
function difference(old, text, caret) {
  const shared = Math.min(old.length, text.length);
  let [start, tail] = [0, 0];
  while (tail < Math.min(shared, text.length - caret) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (start < shared - tail && old[start] === text[start]) start++;
  // A mere slice would keep the whole text in memory.
  const middle = (/** @type {string} */ whole) => structuredClone(whole.slice(start, whole.length - tail));
  return { start, removed: middle(old), added: middle(text) };
}

/**
 * Whether the user goes on typing, or deleting, at the same place.
 * @param {Change} last
 * @param {Change} change
 */
function continues(last, { start, removed, kind }) {
  const isTyping = (/** @type {string} */ kind) => /^insert(Text|CompositionText|LineBreak)$/.test(kind);
  const end = last.start + last.added.length;
  if (isTyping(kind) && isTyping(last.kind)) {
    return kind === "insertCompositionText"
      ? start <= end && start + removed.length >= last.start
      : start === end && !removed;
  }
  if (kind !== last.kind) return false;
  if (kind === "deleteContentBackward") return start + removed.length === last.start;
  return kind === "deleteContentForward" && start === last.start;
}
