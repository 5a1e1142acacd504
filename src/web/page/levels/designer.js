// The level editor, for the pointer and the keys. The server says whether the drawing is a level.

import { Mistake, ask } from "../api.js";
import { ARROWS, clamp } from "../cells.js";
import { find, html, onClick, say, svg } from "../dom.js";
import { mergeBy } from "../files/backup.js";
import { kept, recall, remember, settingsIn, watch } from "../files/storage.js";
import { download } from "../files/transfer.js";
import { Latest, messageOf } from "../jobs.js";
import { Board } from "../stage/board.js";
import { CRATE_NAMES, emptyRoom, isSame, painted, resized, shown, written } from "./drawing.js";
/** @import { Drawing } from "./drawing.js" */

const MOST_UNDONE = 200;
/** The key of the drawings that were last cleared, resized or replaced. Undo brings them back even after a reload. */
const REPLACED = "replaced-drawing";
const MOST_REPLACED = 10;

mergeBy("drawing", (ours, theirs) => {
  keepReplaced(settingsIn(theirs, emptyRoom()));
  return ours;
});

/** The latest is the last. */
function replacedDrawings() {
  if (!kept(REPLACED)) return [];
  const { earlier, ...latest } = recall(REPLACED, { ...emptyRoom(), earlier: /** @type {Drawing[]} */ ([]) });
  return [...earlier, latest];
}

/** @param {Drawing} drawing */
function keepReplaced(drawing) {
  const { width, ground } = drawing;
  if (isSame(drawing, emptyRoom(width, ground.length / width))) return;
  remember(REPLACED, { ...drawing, earlier: replacedDrawings().slice(1 - MOST_REPLACED) });
}

export class Designer {
  #drawing = recall("drawing", emptyRoom());
  #history = replacedDrawings();
  /** @type {Drawing[]} */
  #undone = [];
  #isInStroke = false;
  /** @type {Drawing | undefined} The latest that came from another tab. */
  #taken;
  #cursor = this.#drawing.width + 1;
  #picture = find("#canvas", SVGSVGElement);
  #board = new Board(this.#picture);
  #mark = svg("rect", { class: "cursor", width: 1, height: 1 });
  #title = find("#drawing-title", HTMLInputElement);
  #size = [find("#drawing-width", HTMLInputElement), find("#drawing-height", HTMLInputElement)];
  #name = find("#crate-name", HTMLSelectElement);
  #status = find("#drawing-status", HTMLElement);
  #check = new Latest();
  #save;

  /**
   * @param {() => Drawing | null} openLevel
   * @param {(file: { name: string, text: string }) => void} onSave
   */
  constructor(openLevel, onSave) {
    this.#save = onClick("#drawing-save", () => onSave(written(this.#drawing)));
    this.#name.append(...CRATE_NAMES.map((name) => html("option", {}, name)));
    onClick("#drawing-undo", () => this.#undo());
    onClick("#drawing-redo", () => this.#redo());
    onClick("#drawing-clear", () => this.#replace(emptyRoom()));
    onClick("#drawing-copy", () => this.#replace(openLevel() ?? this.#drawing));
    this.#title.addEventListener("input", () => this.#set({ ...this.#drawing, title: this.#title.value }));
    for (const input of this.#size) input.addEventListener("change", () => this.#resize());
    this.#picture.addEventListener("keydown", (event) => this.#press(event));
    this.#picture.addEventListener("pointerdown", (event) => this.#point(event));
    this.#picture.addEventListener("pointermove", (event) => this.#point(event));
    addEventListener("pointerup", () => (this.#isInStroke = false));
    watch("drawing", () => this.#takeStored());
  }

  show() {
    this.#draw();
    this.#picture.focus();
  }

  save() {
    this.#save.click();
  }

  download() {
    try {
      const { name, text } = written(this.#drawing);
      download(name, text);
    } catch (error) {
      say(this.#status, `It cannot be downloaded. ${messageOf(error)}`, "error");
    }
  }

  /** Another tab's strokes are one step to undo. */
  #takeStored() {
    const stored = recall("drawing", emptyRoom());
    if (isSame(stored, this.#drawing)) return;
    if (this.#drawing !== this.#taken) this.#history.push(this.#drawing);
    this.#drawing = this.#taken = stored;
    if (this.#picture.checkVisibility()) this.#draw();
  }

  /** The sign that the chosen tool paints. */
  #sign() {
    const [tool, name] = [find("[name=tool]:checked", HTMLInputElement).value, this.#name.value];
    return (name && { $: name.toUpperCase(), ".": name }[tool]) || tool;
  }

  /** @param {PointerEvent} event */
  #point(event) {
    const cell = this.#board.cellAt(event);
    if (cell === null || event.buttons !== 1 || (event.type === "pointermove" && cell === this.#cursor))
      return;
    this.#cursor = cell;
    const next = painted(this.#drawing, cell, this.#sign());
    // A stroke is undone as a whole.
    if (this.#isInStroke) this.#set(next);
    else this.#change(next);
    this.#isInStroke ||= this.#drawing === next;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === "z") return this.#undo();
    if (event.key === "y" || event.key === "Z") return this.#redo();
    const [{ width, ground }, arrow] = [this.#drawing, ARROWS[event.key]];
    const sign = /^[#@$.]$/.test(event.key)
      ? event.key
      : { Enter: this.#sign(), " ": this.#sign(), Delete: " ", Backspace: " " }[event.key];
    if (!arrow && !sign) return;
    event.preventDefault();
    if (arrow) {
      const row = clamp(Math.floor(this.#cursor / width) + arrow[1], 0, ground.length / width - 1);
      this.#cursor = row * width + clamp((this.#cursor % width) + arrow[0], 0, width - 1);
      this.#drawCursor();
    }
    if (sign) this.#change(painted(this.#drawing, this.#cursor, sign));
  }

  #undo() {
    this.#travel(this.#history, this.#undone);
  }

  #redo() {
    this.#travel(this.#undone, this.#history);
  }

  /**
   * @param {Drawing[]} from
   * @param {Drawing[]} to
   */
  #travel(from, to) {
    const next = from.pop();
    if (!next) return;
    to.push(this.#drawing);
    this.#set(next);
  }

  #resize() {
    const [width, height] = this.#size.map((input) =>
      clamp(Math.round(Number(input.value)), Number(input.min), Number(input.max)),
    );
    this.#replace(resized(this.#drawing, width, height));
  }

  /** @param {Drawing} drawing */
  #replace(drawing) {
    if (isSame(drawing, this.#drawing)) return this.#draw();
    keepReplaced(this.#drawing);
    this.#change(drawing);
  }

  /** @param {Drawing} drawing */
  #change(drawing) {
    if (isSame(drawing, this.#drawing)) return this.#drawCursor();
    // What was undone becomes history too, so a stroke after Undo destroys nothing.
    const past = [...this.#history, ...this.#undone.toReversed(), this.#drawing];
    this.#history = past.slice(-MOST_UNDONE);
    this.#undone = [];
    this.#set(drawing);
  }

  /** @param {Drawing} drawing */
  #set(drawing) {
    this.#drawing = drawing;
    remember("drawing", drawing);
    this.#draw();
  }

  #draw() {
    const { title, width, ground } = this.#drawing;
    if (this.#title.value !== title) this.#title.value = title;
    this.#size[0].valueAsNumber = width;
    this.#size[1].valueAsNumber = ground.length / width;
    this.#board.draw(...shown(this.#drawing));
    this.#cursor = Math.min(this.#cursor, ground.length - 1);
    this.#drawCursor();
    this.#save.disabled = true;
    this.#check.run(
      (signal) => this.#judge(signal),
      (message) => say(this.#status, message, "warning"),
    );
  }

  #drawCursor() {
    const { width } = this.#drawing;
    const [x, y] = [this.#cursor % width, Math.floor(this.#cursor / width)];
    this.#mark.setAttribute("transform", `translate(${x} ${y})`);
    this.#picture.append(this.#mark);
  }

  /** @param {AbortSignal} signal */
  async #judge(signal) {
    const { name, text } = written(this.#drawing);
    const source = { file: name, files: { [name]: text } };
    const { deadlock } = await ask("deadlock", { source, past: [] }, signal).catch((error) => {
      throw error instanceof Mistake ? new Error(`Not a level yet: ${error.sentence}.`) : error;
    });
    if (!/[^@ ]/.test(this.#drawing.things)) throw new Error("Not a level yet: it has no crate.");
    this.#save.disabled = false;
    if (deadlock) say(this.#status, `It is a level, but it cannot be solved: ${deadlock}.`, "warning");
    else say(this.#status, "It is a level. Save it to play or solve it.", "good");
  }
}
