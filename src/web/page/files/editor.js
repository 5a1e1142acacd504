// Edits a file of the shelf, with line numbers and with findings at their lines.
//
// The text area does the editing, but its letters are transparent: the lines in sight are drawn behind it.

import { find, fragment, html, shortcutOf, stamp } from "../dom.js";
import { isGame, isProlog } from "./names.js";
import { addRemarks } from "./remarks.js";
import { historyOf } from "./undo.js";
/** @import { Shelf } from "./shelf.js" */

const RULE_TOKENS =
  /(?<comment>%.*)|(?<quoted>'[^']*'|"[^"]*")|(?<variable>\b[A-Z_]\w*)|(?<operator>:-|::|==>|\\\+|[;&~])/g;
const ZRF_TOKENS = /(?<comment>;.*)|(?<quoted>"[^"]*")|(?<operator>(?<=\()[\w?-]+)/g;
const LONGEST_COLOURED_LINE = 1000;

export class Editor {
  name = "";
  /** @type {(finding: Finding) => void} */
  onFinding = () => {};
  onOpen = () => {};
  #shelf;
  #area;
  #sheet;
  #gutter;
  #lines = [""];
  /** @type {Finding[]} */
  #findings = [];

  /**
   * @param {HTMLElement} host
   * @param {Shelf} shelf
   */
  constructor(host, shelf) {
    this.#shelf = shelf;
    this.#area = find("textarea", HTMLTextAreaElement, stamp(host, "#editor"));
    this.#sheet = find(".sheet", HTMLElement, host);
    this.#gutter = find(".gutter", HTMLElement, host);
    this.#area.addEventListener("input", (event) => this.#takeInput(event));
    this.#area.addEventListener("beforeinput", (event) => this.#takeHistoryInput(event));
    this.#area.addEventListener("keydown", (event) => this.#takeHistoryKey(event));
    this.#area.addEventListener("blur", () => this.#history.endGroup());
    this.#area.addEventListener("scroll", () => this.#draw());
    this.#area.addEventListener("keydown", (event) => this.#keepIndentation(event));
    new ResizeObserver(() => this.#draw()).observe(this.#area);
    shelf.onChange((name) => name === this.name && this.#load());
  }

  /** @param {string} name */
  open(name) {
    if (name === this.name) return;
    this.name = name;
    this.#area.readOnly = !this.#shelf.has(name);
    this.#area.ariaLabel = `Text of ${name}`;
    this.#load();
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.onOpen();
  }

  /** @param {Finding[]} findings Of any file. The first on a line is shown there. */
  mark(findings) {
    this.#findings = findings;
    this.#draw();
  }

  /**
   * Brings a place into sight, and puts the caret there. Both are counted from 1.
   * @param {number} line
   * @param {number} column
   */
  reveal(line, column = 1) {
    const offset = this.#lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
    this.#area.setSelectionRange(offset, offset);
    this.#area.scrollTo(0, line * this.#lineHeight() - this.#area.clientHeight / 2);
  }

  focus() {
    this.#area.focus();
  }

  get #history() {
    return historyOf(this.name, this.#shelf);
  }

  /** @param {Event} event */
  #takeInput(event) {
    const kind = event instanceof InputEvent ? event.inputType : "";
    // The browser's own steps may be those of another text.
    if (kind.startsWith("history")) return this.#load();
    const { value, selectionEnd } = this.#area;
    this.#history.record(value, kind, selectionEnd);
    this.#shelf.write(this.name, value);
  }

  /** @param {InputEvent} event */
  #takeHistoryInput(event) {
    if (!event.inputType.startsWith("history")) return;
    event.preventDefault();
    // Chromium also sends this for keys that are pressed elsewhere on the page.
    if (document.activeElement === this.#area)
      this.#travel(event.inputType === "historyUndo" ? "undo" : "redo");
  }

  /** @param {KeyboardEvent} event */
  #takeHistoryKey(event) {
    const letter = shortcutOf(event);
    if (letter) this.#history.endGroup();
    if (letter !== "z" && letter !== "y") return;
    event.preventDefault();
    this.#travel(letter === "z" && !event.shiftKey ? "undo" : "redo");
  }

  /** @param {"undo" | "redo"} way */
  #travel(way) {
    const caret = this.#history[way]();
    if (caret === null) return;
    const { text } = this.#history;
    this.#shelf.write(this.name, text);
    const lines = text.slice(0, caret).split("\n");
    const top = (lines.length - 1) * this.#lineHeight() - this.#area.scrollTop;
    if (top < 0 || top > this.#area.clientHeight - this.#lineHeight()) this.reveal(lines.length);
    this.#area.setSelectionRange(caret, caret);
  }

  #load() {
    const text = this.#shelf.text(this.name);
    if (this.#area.value !== text) {
      const { selectionStart, scrollLeft, scrollTop } = this.#area;
      this.#area.value = text;
      this.#area.setSelectionRange(selectionStart, selectionStart);
      this.#area.scrollTo(scrollLeft, scrollTop);
    }
    this.#lines = this.#area.value.split("\n");
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #keepIndentation(event) {
    if (event.key !== "Enter" || event.isComposing || !(isProlog(this.name) || isGame(this.name))) return;
    const before = this.#area.value.slice(0, this.#area.selectionStart);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const indentation = line.endsWith(".") ? "" : line.match(/^[ \t]*/)?.[0];
    // This goes the way of typed text, which also scrolls to the caret.
    if (indentation && document.execCommand("insertText", false, `\n${indentation}`)) event.preventDefault();
  }

  #lineHeight() {
    return parseFloat(getComputedStyle(this.#area).lineHeight);
  }

  #draw() {
    const [{ scrollTop, scrollLeft, clientHeight }, height] = [this.#area, this.#lineHeight()];
    const first = Math.floor(scrollTop / height);
    const rows = this.#lines.slice(first, first + clientHeight / height + 2).map((text, index) => {
      const line = first + index + 1;
      return { text, line, finding: this.#findings.find((it) => it.file === this.name && it.line === line) };
    });
    const numbers = rows.map(({ line, finding }) => {
      if (!finding) return html("div", {}, String(line));
      const click = () => this.onFinding(finding);
      return html("div", { "data-tone": finding.severity, title: finding.message, click }, String(line));
    });
    const texts = rows.map(({ text, line, finding }) =>
      html("div", { "data-line": line, "data-severity": finding?.severity }, this.#coloured(text)),
    );
    this.#gutter.replaceChildren(...numbers);
    this.#sheet.replaceChildren(...texts);
    this.#gutter.style.translate = `0 ${first * height - scrollTop}px`;
    this.#sheet.style.translate = `${-scrollLeft}px ${first * height - scrollTop}px`;
    const messages = rows.map(({ finding }) => finding?.message);
    addRemarks(this.#sheet, messages, this.#area);
  }

  /** @param {string} line */
  #coloured(line) {
    if (line.length > LONGEST_COLOURED_LINE || !(isProlog(this.name) || isGame(this.name))) return line;
    let end = 0;
    const tokens = /\.zrf$/i.test(this.name) ? ZRF_TOKENS : RULE_TOKENS;
    const parts = [];
    for (const match of line.matchAll(tokens)) {
      const kind = Object.entries(match.groups ?? {}).find(([, text]) => text)?.[0];
      parts.push(line.slice(end, match.index), html("span", { class: kind }, match[0]));
      end = match.index + match[0].length;
    }
    return fragment([...parts, line.slice(end)]);
  }
}
