// All the files, by name: those that the server gave, and over them those that the user opened, wrote or changed.

import { notify } from "../notice.js";
import { mergeBy } from "./backup.js";
import { checksum } from "./hashes.js";
import { announce } from "./local.js";
import {
  baseName,
  firstFreeName,
  isAbsolute,
  isGame,
  isPddl,
  isTheory,
  linkFolderOf,
  qualified,
  stem,
} from "./names.js";
import { isSecured, keep, kept, move, namesOf, recall, remember, watch } from "./storage.js";

/** @typedef {Given & { shown: string }} Version `text` is the one to edit, and `shown` has U+FFFD for undecoded bytes. */
/** @typedef {{ key: string, texts: Record<string, string | null> }} Contents What is stored of a file, by kind. */

const COMMENT_LINES = /^[ \t]*[%;].*/gm;
/** The kinds of keys about a file's text. `base` is a checksum of the text that an edit began with, and `bytes` its file. */
const CONTENTS = ["file", "base", "bytes"];
/** The kinds of keys about what the user did with a file. */
const NOTES = ["place", "progress", "checking", "story", "match"];

export class Shelf {
  /** @type {Map<string, Version>} */
  #given = new Map();
  /** @type {((name: string) => void)[]} */
  #listeners = [];

  /** @param {Given[]} given */
  constructor(given) {
    given.forEach((file) => this.give(file));
    watch("file", (key) => {
      this.#tell(key);
      if (!this.has(key) && !this.#isPath(key) && !this.newName(key)) {
        notify(`${key} was removed in another tab.`);
      }
    });
  }

  /** @param {(name: string) => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /**
   * What stands for a file in the storage. For a served one that is its whole path, however it was named.
   * @param {string} name
   */
  key(name) {
    return this.#given.get(name)?.path ?? name;
  }

  names() {
    const own = namesOf("file").filter((name) => !this.#isPath(name));
    return [...new Set([...this.#given.keys(), ...own.sort()])];
  }

  /** @param {string} name */
  has(name) {
    return this.#given.has(name) || (this.#ownText(name) !== null && !this.#isPath(name));
  }

  /** @param {string} name */
  text(name) {
    return this.#ownText(name) ?? this.#given.get(name)?.text ?? "";
  }

  /**
   * The file that the text came from, in Base64. It is empty if that was plain UTF-8.
   * @param {string} name
   */
  bytes(name) {
    const [given, stored] = [this.#given.get(name), kept(`bytes:${this.key(name)}`)];
    return (given && !this.hasConflict(name) ? given.bytes : (stored ?? given?.bytes)) ?? "";
  }

  /**
   * Whether a name is that of a file other than this one.
   * @param {string} name
   * @param {string} text
   * @param {string} [bytes] Of a text that came from a file.
   */
  hasOther(name, text, bytes = this.bytes(name)) {
    return this.#isTaken(name) && (this.text(name) !== text || this.bytes(name) !== bytes);
  }

  /** @param {string} name */
  given(name) {
    return this.#given.get(name);
  }

  /**
   * `unserved` is an edit of a file on disk that this server does not have.
   * @param {string} name
   */
  origin(name) {
    return this.#given.get(name)?.origin ?? (isAbsolute(name) ? "unserved" : "own");
  }

  /** @param {string} name */
  isServed(name) {
    return this.#given.get(name)?.path !== undefined;
  }

  /** @param {string} name */
  isEdited(name) {
    return this.#given.has(name) && this.text(name) !== this.#given.get(name)?.text;
  }

  /**
   * Whether the file on disk is no longer the one that the user's edit began with.
   * @param {string} name
   */
  hasConflict(name) {
    const given = this.#given.get(name);
    if (!given?.path || !this.isEdited(name)) return false;
    // An edit from format 1 began with the text as it is shown.
    return ![given.text, given.shown].some((text) => checksum(text) === kept(`base:${given.path}`));
  }

  /**
   * What a file that is gone is called now, if it was renamed.
   * @param {string} name
   */
  newName(name) {
    const { from, to } = recall("renamed", { from: "", to: "" });
    return from === name && this.has(to) ? to : null;
  }

  /**
   * Takes a file from the server, or a new version of one. An edit stays over it.
   * @param {Given} file
   */
  give(file) {
    if (file.path && file.path !== file.name && !this.#given.has(file.name))
      this.#vacate(file.name, file.path);
    this.#given.set(file.name, { ...file, text: file.editable ?? file.text, shown: file.text });
    const key = this.key(file.name);
    if (!this.isEdited(file.name)) this.#clear(key, CONTENTS);
    else if (file.path && !this.hasConflict(file.name)) keep(`bytes:${key}`, file.bytes ?? "");
    this.#tell(key);
  }

  /**
   * Notes that a served file is gone from the disk. It keeps its text here.
   * @param {string} name
   */
  lose(name) {
    const given = this.#given.get(name);
    if (given) this.#given.set(name, { ...given, stamp: undefined });
    this.#tell(this.key(name));
  }

  /**
   * Takes a version that the page has saved. What was typed since is an edit of that one.
   * @param {Given} file
   * @param {string} sent The text that was saved.
   */
  giveSaved(file, sent) {
    const [key, text] = [this.key(file.name), this.text(file.name)];
    const saved = file.editable ?? file.text;
    keep(`file:${key}`, text === sent ? saved : text);
    keep(`base:${key}`, checksum(saved));
    this.give(file);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  write(name, text) {
    const [key, given] = [this.key(name), this.#given.get(name)];
    if (text === given?.text) {
      this.#clear(key, CONTENTS);
    } else {
      if (given && !this.isEdited(name)) {
        keep(`base:${key}`, checksum(given.text));
        if (given.path) keep(`bytes:${key}`, given.bytes ?? "");
      }
      keep(`file:${key}`, text);
    }
    this.#tell(key);
  }

  /**
   * Adds a file, and gives the name that was free for it or had this file already.
   * @param {string} wish
   * @param {string} text
   * @param {string} [bytes] Of a text that came from a file.
   */
  add(wish, text, bytes) {
    const name = firstFreeName(wish, (name) => this.hasOther(name, text, bytes));
    if (!this.#given.has(name)) {
      keep(`file:${name}`, text);
      keep(`bytes:${name}`, bytes ?? this.bytes(name));
    }
    this.#tell(this.key(name));
    return name;
  }

  /**
   * Gives a file of the user's another name, and returns the one that was free. Throws if it cannot be stored.
   * @param {string} name
   * @param {string} wish
   */
  async rename(name, wish) {
    const to = firstFreeName(wish, (name) => this.#isTaken(name));
    keep(`file:${to}`, this.text(name));
    if (!(await isSecured(`file:${to}`))) {
      keep(`file:${to}`, null);
      throw new Error(`${name} keeps its name, since there is no room to store it under another.`);
    }
    remember("renamed", { from: name, to });
    keep(`base:${name}`, null);
    this.#move(name, to, [...CONTENTS, ...NOTES]);
    this.#tell(to);
    this.#tell(name);
    return to;
  }

  /**
   * Removes the user's file, or their changes to a given one, and gives what was removed.
   * @param {string} name
   * @returns {Contents}
   */
  discard(name) {
    const key = this.key(name);
    const kinds = this.#given.has(name) ? CONTENTS : [...CONTENTS, ...NOTES];
    const texts = Object.fromEntries(kinds.map((kind) => [kind, kept(`${kind}:${key}`)]));
    this.#clear(key, kinds);
    this.#tell(key);
    return { key, texts };
  }

  /**
   * Undoes `discard`, and gives the name that the file has then.
   * @param {Contents} contents
   */
  bringBack({ key, texts }) {
    const isOccupied = kept(`file:${key}`) !== null || this.key(key) !== key;
    const back = isOccupied ? earlierName(key) : key;
    for (const [kind, text] of Object.entries(texts)) keep(`${kind}:${back}`, text);
    this.#tell(back);
    return this.#namesFor(back)[0];
  }

  /**
   * With every file that it may consult or include. The server decides which of them it does.
   * @param {string} file
   * @param {string[]} others More files that the request names.
   * @returns {Source}
   */
  source(file, ...others) {
    const [needed, all] = [new Set([file, ...others.filter((name) => this.has(name))]), this.names()];
    for (const name of needed)
      all.filter((other) => this.#mentions(name, other)).forEach((other) => needed.add(other));
    return { file, files: Object.fromEntries([...needed].map((name) => [name, this.text(name)])) };
  }

  /**
   * Whether a change to a file may matter to a source. One that is removed is no longer among its files.
   * @param {string} name
   * @param {Source} source
   */
  mayAffect(name, source) {
    return name in source.files || !this.has(name);
  }

  /**
   * @param {string} name
   * @param {string} other
   */
  #mentions(name, other) {
    const word = isTheory(name) && isTheory(other) ? stem(other) : baseName(other);
    const hasRules = isTheory(name) || isGame(name);
    // These must not stand in for a file of the user's that they forgot to open.
    const isApart = ["example", "unserved"].includes(this.origin(other));
    // What came with a link neither stands in for the user's other files nor reads them.
    const [link, otherLink] = [name, other].map((it) => (this.isServed(it) ? undefined : linkFolderOf(it)));
    const isEligible =
      name !== other && link === otherLink && (!isApart || this.origin(name) === this.origin(other));
    // A PDDL problem does not name its domain's file.
    if (isPddl(name) && isPddl(other) && /domain/i.test(baseName(other))) return isEligible;
    return isEligible && hasRules && this.text(name).replace(COMMENT_LINES, "").includes(word);
  }

  /** @param {string} name */
  #ownText(name) {
    return kept(`file:${this.key(name)}`);
  }

  /**
   * A served file's path is no name in the list, but its edit is stored under that.
   * @param {string} name
   */
  #isTaken(name) {
    return this.has(name) || this.#isPath(name);
  }

  /** @param {string} key */
  #namesFor(key) {
    const served = [...this.#given.keys()].filter((name) => this.key(name) === key);
    return served.length ? served : [key];
  }

  /** @param {string} key */
  #isPath(key) {
    return [...this.#given.values()].some(({ path }) => path === key);
  }

  /**
   * Frees a name for a served file. Format 1 stored the edit and the notes of such a file under its name, and those
   * go to its path. Any other file of that name is the user's own, and gets another.
   * @param {string} name
   * @param {string} path
   */
  #vacate(name, path) {
    const isEdit = kept(`base:${name}`) !== null && kept(`file:${path}`) === null;
    if (isEdit || kept(`file:${name}`) === null) {
      const kinds = [...CONTENTS, ...NOTES].filter((kind) => kept(`${kind}:${path}`) === null);
      this.#move(name, path, kinds);
    } else {
      const earlier = earlierName(name);
      this.#move(name, earlier, [...CONTENTS, ...NOTES]);
      notify(`${name} is now the file from the command line. The one that you had here is ${earlier}.`);
    }
  }

  /**
   * @param {string} from
   * @param {string} to
   * @param {string[]} kinds
   */
  #move(from, to, kinds) {
    for (const kind of kinds) move(`${kind}:${from}`, `${kind}:${to}`);
  }

  /**
   * @param {string} key
   * @param {string[]} kinds
   */
  #clear(key, kinds) {
    kinds.forEach((kind) => keep(`${kind}:${key}`, null));
  }

  /** @param {string} key */
  #tell(key) {
    for (const name of this.#namesFor(key)) this.#listeners.forEach((listener) => listener(name));
  }
}

/**
 * A free name for a text that has lost its own.
 * @param {string} name
 */
export function earlierName(name) {
  return firstFreeName(qualified(baseName(name), " earlier"), (name) => kept(`file:${name}`) !== null);
}

mergeBy("file", (ours, theirs, name, theirText) => {
  const earlier = earlierName(name);
  keep(`file:${earlier}`, theirs);
  keep(`bytes:${earlier}`, theirText(`bytes:${name}`));
  announce(`file:${earlier}`);
  notify(`${name} was also changed under another address. That text is now ${earlier}.`);
  return ours;
});
mergeBy("base", (ours) => ours);
mergeBy("bytes", (ours) => ours);
