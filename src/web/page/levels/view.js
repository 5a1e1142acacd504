// The Levels view: which level of which file is open, and how far the user has come in each.

import { clamp } from "../cells.js";
import { find, onClick, say } from "../dom.js";
import { Chooser } from "../files/chooser.js";
import { baseName, mayHaveLevels } from "../files/names.js";
import { TextPane } from "../files/pane.js";
import { kept, recall, remember } from "../files/storage.js";
import { Latest } from "../jobs.js";
import { share } from "../links/sharing.js";
import { Inspector } from "../stage/inspector.js";
import { offerPictures } from "../stage/pictures.js";
import { Stage } from "../stage/stage.js";
import { Walker } from "../stage/walker.js";
import { Designer } from "./designer.js";
import { traced } from "./drawing.js";
import { Gallery, shownTitle } from "./gallery.js";
import { Plans } from "./plans.js";
import { bookmarkOf, isSolved, markSolved, placeIn, readLevels, setPlace } from "./progress.js";
import { Solver } from "./solver.js";
/** @import { Shelf } from "../files/shelf.js" */
/** @import { StoredBookmark } from "../stage/attempts.js" */
/** @import { Level } from "./progress.js" */

/** So many signs differ after one thing is moved. */
const MOST_RETOUCHED = 2;

export class LevelsView {
  #shelf;
  #chooser;
  #pane;
  #root = find("#levels-view", HTMLElement);
  #walker = new Walker();
  stage = new Stage(find("#level-stage", HTMLElement), this.#walker);
  #plans;
  #solver;
  #gallery = new Gallery((number, isFinal) => this.#choose(number, isFinal));
  #reading = new Latest();
  /** @type {Level[]} */
  #levels = [];
  /** @type {Source | null} The open level. */
  #source = null;
  #number = 1;
  /** @type {string[]} Of the whole file. */
  #warnings = [];
  /** @type {{ file: string, level: Level, stored: StoredBookmark } | null} The latest level that could be read. */
  #played = null;

  /** @param {Shelf} shelf */
  constructor(shelf) {
    this.#shelf = shelf;
    this.#plans = new Plans(this.#walker, this.stage, shelf);
    this.#solver = new Solver(this.#walker, this.#plans);
    this.#chooser = new Chooser(this.#root, shelf, mayHaveLevels, (name) => this.#show(name));
    this.#pane = new TextPane(this.#root, shelf);
    new Inspector(find(".inspector", HTMLElement, this.#root), this.#walker);
    offerPictures(find(".pictures", HTMLElement, this.#root), this.#walker, this.stage);
    onClick(".share", () => share({ level: this.level }, this.#walker.planSoFar, shelf), this.#root);
    const designer = new Designer(
      () => this.#traced(),
      ({ name, text }) => this.open(shelf.add(name, text)),
    );
    onClick("#draw", () => {
      this.stage.pause();
      this.#root.classList.add("designing");
      this.#chooser.showDraft(designer);
      designer.show();
    });
    onClick("#drawing-leave", () => this.#leaveDesigner());
    onClick("#type-level", () => {
      this.open(shelf.add("pasted.sok", ""));
      this.#pane.toggle(true);
    });
    onClick("#previous-level", () => this.#choose(this.level.level - 1, false));
    onClick("#next-level", () => this.#choose(this.level.level + 1, false));
    this.#walker.onChange(() => this.#tick());
    shelf.onChange(
      (name) => this.#chooser.name && shelf.mayAffect(name, shelf.source(this.#chooser.name)) && this.#read(),
    );
    // Reading a file moves its progress out of format 1, which must come before the file is changed.
    for (const name of shelf.names().filter((name) => kept(`progress:${shelf.key(name)}`) !== null)) {
      readLevels(name, shelf).catch(() => {});
    }
  }

  get file() {
    return this.#chooser.name || this.#lastFile();
  }

  /** The level that is open, or was when this view was last seen. */
  get level() {
    const { file } = this;
    return { file, level: this.#chooser.name ? this.#number : placeIn(this.#shelf.key(file)) };
  }

  /** @param {string} [name] */
  open(name = this.#lastFile()) {
    this.#chooser.choose(name);
  }

  #lastFile() {
    const { file } = recall("levels", { file: "" });
    return this.#shelf.has(file) ? file : (this.#shelf.names().find(mayHaveLevels) ?? "");
  }

  /** @param {string} file */
  #show(file) {
    remember("levels", { file });
    this.#number = placeIn(this.#shelf.key(file));
    this.#leaveDesigner();
    this.#pane.editor.open(file);
    this.#read();
  }

  #leaveDesigner() {
    if (!this.#root.classList.contains("designing")) return;
    this.#root.classList.remove("designing");
    this.#chooser.showDraft(null);
    this.stage.focus();
  }

  #read() {
    const { file } = this;
    const job = async (/** @type {AbortSignal} */ signal) => {
      if (!this.#shelf.text(file).trim())
        throw new Error("This file is empty. Paste or type levels into its text.");
      const { levels, warnings } = await readLevels(file, this.#shelf, signal);
      this.#list(levels, warnings);
    };
    this.#reading.run(job, (message) => {
      this.#list([], []);
      this.#walker.close(message);
    });
  }

  /**
   * @param {Level[]} levels
   * @param {string[]} warnings
   */
  #list(levels, warnings) {
    this.#levels = levels;
    this.#gallery.show(levels);
    this.#root.classList.toggle("single", levels.length < 2);
    this.#root.classList.toggle("empty", levels.length === 0);
    this.#warnings = warnings;
    this.#enter(this.file, placeIn(this.#shelf.key(this.file), levels));
  }

  /**
   * @param {number} wish
   * @param {boolean} isToBePlayed
   */
  #choose(wish, isToBePlayed) {
    const number = clamp(wish, 1, this.#levels.length);
    if (number !== this.#source?.level) this.#enter(this.file, number);
    if (isToBePlayed) this.stage.focus();
  }

  /**
   * @param {string} file
   * @param {number} number
   */
  #enter(file, number) {
    const level = this.#levels.at(number - 1);
    this.#drawTitle(file, number);
    const warnings = [...(level?.warnings ?? []), ...this.#warnings];
    say(find("#level-warnings", HTMLElement), warnings.join("\n"), "warning");
    this.#plans.offerSaved(level?.saved ?? []);
    const wasShown = this.#walker.timeline !== null && this.#source?.file === file;
    const isSameBoard = wasShown && Boolean(level?.rows.length) && level?.id === this.#played?.level.id;
    this.#source = level ? { ...this.#shelf.source(file), level: number } : null;
    // A change elsewhere in the file does not end a search.
    if (!isSameBoard) {
      this.#solver.reset();
      this.#plans.reset();
    }
    if (!level || !this.#source) return;
    this.#number = number;
    setPlace(this.#shelf.key(file), this.#levels, number);
    this.#gallery.mark(number);
    if (isSameBoard) this.#walker.revise({ source: this.#source });
    else if (level.id) this.#resume(this.#source, level);
    else this.#walker.open({ source: this.#source }, null);
  }

  /**
   * @param {string} file
   * @param {number} number
   */
  #drawTitle(file, number) {
    const place = this.#levels.length > 1 && `Level ${number}`;
    const title = shownTitle(this.#levels.at(number - 1)?.title, number);
    find("#level-title", HTMLElement).textContent =
      [place, title].filter(Boolean).join(": ") || baseName(file);
    find("#previous-level", HTMLElement).ariaDisabled = String(number === 1);
    find("#next-level", HTMLElement).ariaDisabled = String(number >= this.#levels.length);
  }

  /**
   * Opens a level where the user left it. One that they are retouching in the editor keeps its moves.
   * @param {Source} source
   * @param {Level} level
   */
  #resume(source, level) {
    const [before, stored] = [this.#played, bookmarkOf(level)];
    this.#played = { file: source.file, level, stored };
    const isRetouched =
      document.activeElement instanceof HTMLTextAreaElement &&
      before?.file === source.file &&
      this.#levels.every(({ id }) => id !== before.level.id) &&
      areAlike(before.level.rows, level.rows);
    const bookmark = isRetouched && !stored.value.plan ? before.stored.value : stored.value;
    this.#walker.open({ source }, stored, bookmark);
  }

  #tick() {
    if (!this.#walker.hasWon || !this.#played || isSolved(this.#played.level)) return;
    markSolved(this.#played.level);
    this.#gallery.mark(this.#number);
  }

  #traced() {
    const { timeline } = this.#walker;
    const title = this.#levels.at(this.level.level - 1)?.title ?? "My level";
    return timeline?.floor ? traced(title, timeline.floor, timeline.start) : null;
  }
}

/**
 * @param {string[]} before
 * @param {string[]} after
 */
function areAlike(before, after) {
  const [old, signs] = [before.join("\n"), after.join("\n")];
  const changed = [...signs].filter((sign, index) => sign !== old[index]);
  return old.length === signs.length && changed.length <= MOST_RETOUCHED;
}
