// All the files, by name: those that the server gave, and over them those that the user opened, wrote or changed.

import { notify } from "../notice.js";
import { mergeBy } from "./backup.js";
import { checksum } from "./hashes.js";
import { baseName, firstFreeName, isAbsolute, isGame, isTheory, qualified, stem } from "./names.js";
import { isSecured, keep, kept, move, namesOf, recall, remember, watch } from "./storage.js";

const COMMENT_LINES = /^[ \t]*[%;].*/gm;
/** The kinds of keys about a file's text. `base` is a checksum of the given text that an edit began with. */
const CONTENTS = ["file", "base", "bytes"];
/** The kinds of keys about what the user did with a file. */
const NOTES = ["place", "progress", "checking", "story", "match"];

export class Shelf {
  /** @type {Map<string, Given>} */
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
   * The file that the text came from, in Base64, unless that was plain UTF-8.
   * @param {string} name
   */
  bytes(name) {
    return this.#given.get(name)?.bytes ?? kept(`bytes:${name}`);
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
    if (!this.isServed(name) || !this.isEdited(name)) return false;
    return kept(`base:${this.key(name)}`) !== checksum(this.#given.get(name)?.text ?? "");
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
    this.#given.set(file.name, file);
    if (this.#ownText(file.name) === file.text) this.#clear(this.key(file.name), CONTENTS);
    this.#tell(this.key(file.name));
  }

  /**
   * Takes a version that the page has saved. What was typed since is an edit of that one.
   * @param {Given} file
   * @param {string} sent The text that was saved.
   */
  giveSaved(file, sent) {
    const [key, text] = [this.key(file.name), this.text(file.name)];
    keep(`file:${key}`, text === sent ? file.text : text);
    keep(`base:${key}`, checksum(file.text));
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
      if (given && !this.isEdited(name)) keep(`base:${key}`, checksum(given.text));
      keep(`file:${key}`, text);
    }
    this.#tell(key);
  }

  /**
   * Adds a file, and gives the name that was free for it or had this text already.
   * @param {string} wish
   * @param {string} text
   * @param {string | null} bytes
   */
  add(wish, text, bytes = null) {
    const name = firstFreeName(wish, (name) => this.has(name) && this.text(name) !== text);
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
    const to = firstFreeName(wish, (name) => this.has(name));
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
   * Removes the user's file, or their changes to a given one. Gives a function that brings back what was removed,
   * and returns the name that it has then.
   * @param {string} name
   */
  discard(name) {
    const [key, isGiven] = [this.key(name), this.#given.has(name)];
    const kinds = isGiven ? CONTENTS : [...CONTENTS, ...NOTES];
    const texts = kinds.map((kind) => kept(`${kind}:${key}`));
    this.#clear(key, kinds);
    this.#tell(key);
    return () => {
      const isOccupied = isGiven ? this.isEdited(name) : this.has(name);
      const back = isOccupied ? earlierName(name) : name;
      kinds.forEach((kind, index) => keep(`${kind}:${this.key(back)}`, texts[index]));
      this.#tell(this.key(back));
      return back;
    };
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
    const isEligible = name !== other && (!isApart || this.origin(name) === this.origin(other));
    return isEligible && hasRules && this.text(name).replace(COMMENT_LINES, "").includes(word);
  }

  /** @param {string} name */
  #ownText(name) {
    return kept(`file:${this.key(name)}`);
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
    const served = [...this.#given.keys()].filter((name) => this.key(name) === key);
    for (const name of served.length ? served : [key]) this.#listeners.forEach((listener) => listener(name));
  }
}

/**
 * A free name for a text that has lost its own.
 * @param {string} name
 */
export function earlierName(name) {
  return firstFreeName(qualified(baseName(name), " earlier"), (name) => kept(`file:${name}`) !== null);
}

mergeBy("file", (ours, theirs, name) => {
  const earlier = earlierName(name);
  keep(`file:${earlier}`, theirs);
  notify(`${name} was also changed under another address. That text is now ${earlier}.`);
  return ours;
});
mergeBy("base", (ours) => ours);
mergeBy("bytes", (ours) => ours);
