// The bar in which a view's file is chosen, saved, downloaded, renamed or removed.

import { find, html, onClick, say, shortcutOf, stamp } from "../dom.js";
import { messageOf } from "../jobs.js";
import { notify } from "../notice.js";
import { offerUndo } from "./discards.js";
import { refresh, save } from "./disk.js";
import { baseName, isGame, isTheory } from "./names.js";
import { downloadFile } from "./transfer.js";
/** @import { Editor } from "./editor.js" */
/** @import { Shelf } from "./shelf.js" */

const GROUPS = {
  own: "Yours",
  named: "From the command line",
  consulted: "Consulted by those",
  unserved: "Unsaved edits of other files",
  example: "Examples",
};

export class Chooser {
  name = "";
  #shelf;
  #root;
  #list;
  #state;
  #accepts;
  #onChoose;
  #builtIn;
  /** @type {Editor | undefined} */
  #editor;
  /** @type {{ save: () => void, download: () => void } | null} */
  #draft = null;

  /**
   * @param {HTMLElement} view
   * @param {Shelf} shelf
   * @param {(name: string) => boolean} accepts
   * @param {(name: string) => void} onChoose
   * @param {string[]} builtIn Choices that are no files.
   */
  constructor(view, shelf, accepts, onChoose, builtIn = []) {
    const host = find(".chooser", HTMLElement, view);
    this.#shelf = shelf;
    this.#accepts = accepts;
    this.#onChoose = onChoose;
    this.#builtIn = builtIn;
    this.#root = stamp(host, "#chooser");
    this.#state = find(".file-state", HTMLElement, host);
    this.#list = find("select", HTMLSelectElement, host);
    this.#list.addEventListener("change", () => this.choose(this.#list.value));
    onClick(".open", () => find("#open", HTMLInputElement).click(), host);
    onClick(".save", () => this.#save(), host);
    onClick(".download", () => this.#download(), host);
    onClick(".rename", () => this.#rename(), host);
    onClick(".remove", () => this.#remove(), host);
    onClick(".revert", () => this.#revert(), host);
    addEventListener("keydown", (event) => this.#press(event));
    shelf.onChange(() => this.#update());
  }

  /** @param {string} name If there is none such, the first file stands in. */
  choose(name) {
    const first = () => this.#shelf.names().find((other) => this.#accepts(other)) ?? "";
    this.name = this.#offers(name) ? name : first();
    this.#draw();
    this.#onChoose(this.name);
  }

  /**
   * Makes the buttons mean the file in an editor, which may be one that the chosen file consults.
   * @param {Editor} editor
   */
  follow(editor) {
    this.#editor = editor;
    editor.onOpen = () => this.#draw();
  }

  /**
   * Makes the buttons mean something that is shown in the file's place, or with null the file again.
   * @param {{ save: () => void, download: () => void } | null} draft
   */
  showDraft(draft) {
    this.#draft = draft;
    this.#draw();
  }

  /** The file that the buttons mean. */
  get #subject() {
    return this.#editor?.name || this.name;
  }

  /** @param {string} name */
  #offers(name) {
    return this.#builtIn.includes(name) || (this.#shelf.has(name) && this.#accepts(name));
  }

  #update() {
    if (!this.name) return;
    if (!this.#offers(this.name)) return this.choose(this.#shelf.newName(this.name) ?? "");
    if (!this.#shelf.has(this.#subject)) this.#editor?.open(this.#shelf.newName(this.#subject) ?? this.name);
    this.#draw();
  }

  #draw() {
    const [shelf, subject] = [this.#shelf, this.#subject];
    const mark = (/** @type {string} */ name) => (shelf.isEdited(name) ? " (edited)" : "");
    const option = (/** @type {string} */ name) =>
      html("option", { value: name }, shelf.origin(name) === "example" ? baseName(name) : name, mark(name));
    const names = shelf.names().filter(this.#accepts);
    const groups = Object.entries(GROUPS).map(([origin, label]) =>
      html("optgroup", { label }, ...names.filter((name) => shelf.origin(name) === origin).map(option)),
    );
    groups.push(html("optgroup", { label: "Built in" }, ...this.#builtIn.map(option)));
    this.#list.replaceChildren(...groups.filter((group) => group.hasChildNodes()));
    this.#list.value = this.name;
    const isFile = !this.#draft && shelf.has(subject);
    const shown = {
      save: isFile && shelf.isServed(subject),
      download: isFile || this.#draft,
      rename: isFile && !shelf.given(subject),
      remove: isFile && !shelf.given(subject),
      revert: isFile && shelf.isEdited(subject),
    };
    for (const [part, isShown] of Object.entries(shown))
      find(`.${part}`, HTMLElement, this.#root).hidden = !isShown;
    say(this.#state, subject === this.name ? "" : `In the editor: ${subject}${mark(subject)}`);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (shortcutOf(event) !== "s" || event.shiftKey || !this.#list.checkVisibility()) return;
    event.preventDefault();
    if (!event.repeat) this.#save();
  }

  async #save() {
    const name = this.#subject;
    if (this.#draft) {
      this.#draft.save();
    } else if (this.#shelf.isServed(name)) {
      if (await save(this.#shelf, name)) say(this.#state, `Saved ${baseName(name)}.`, "good");
    } else if (this.#shelf.has(name)) {
      notify(
        `${name} is no file on disk that this page may write. The workbench keeps your text, and Download writes it to a file.`,
      );
    }
  }

  #download() {
    if (this.#draft) this.#draft.download();
    else downloadFile(this.#subject, this.#shelf);
  }

  async #rename() {
    const old = this.#subject;
    const wish = prompt("New name", old)?.trim();
    if (!wish || wish === old) return;
    // Without its ending it would be another kind of file.
    const isSameKind = isGame(wish) === isGame(old) && isTheory(wish) === isTheory(old);
    const name = isSameKind ? wish : wish + (old.match(/\.[^.]*$/) ?? "");
    await this.#shelf.rename(old, name).catch((error) => notify(messageOf(error)));
  }

  #remove() {
    this.#discard(this.#subject, `${this.#subject} is removed.`, "Undo remove");
  }

  async #revert() {
    const name = this.#subject;
    try {
      if (this.#shelf.isServed(name)) await refresh(this.#shelf);
    } catch (error) {
      return notify(`${name} is not reverted. ${messageOf(error)}`);
    }
    if (this.#shelf.isEdited(name)) this.#discard(name, `Your changes to ${name} are gone.`, "Undo revert");
  }

  /**
   * @param {string} name
   * @param {string} notice
   * @param {string} label Of the button that undoes it.
   */
  #discard(name, notice, label) {
    const wasChosen = name === this.name;
    offerUndo(this.#shelf, { notice, label, contents: this.#shelf.discard(name) }, (back) => {
      if (wasChosen) this.choose(back);
      else this.#editor?.open(back);
    });
    this.#list.focus();
  }
}
