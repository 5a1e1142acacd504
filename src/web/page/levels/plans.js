// Plans to replay, whether saved in the file, typed or found; and the one on the board, downloaded or saved.

import { ask } from "../api.js";
import { find, onClick, say } from "../dom.js";
import { refresh, save } from "../files/disk.js";
import { isTheory, stem } from "../files/names.js";
import { consultedBy, download, downloadFile } from "../files/transfer.js";
import { messageOf } from "../jobs.js";
import { Offers } from "../stage/offers.js";
import { counted, planOf } from "../words.js";
/** @import { Shelf } from "../files/shelf.js" */
/** @import { Stage } from "../stage/stage.js" */
/** @import { Walker } from "../stage/walker.js" */

/** @type {Record<string, string>} */
const EXTENSIONS = { sok: "sok", lurd: "lurd", term: "term.txt", text: "txt", json: "json" };
const FOUND = "The plan found";
/** Stands for a line end in the field, which has one line. A comment ends there. */
const LINE_END = "⏎";

export class Plans {
  #walker;
  #stage;
  #shelf;
  #offers;
  #typed = find("#plan-text", HTMLInputElement);
  #status = find("#plan-status", HTMLElement);
  #saveStatus = find("#solution-status", HTMLElement);
  #saveButton = onClick("#save-solution", () => this.#saveSolution());
  /** @type {{ plan: string, prints: Prints | null } | null} Only the search can print what it has proven. */
  #found = null;

  /**
   * @param {Walker} walker
   * @param {Stage} stage
   * @param {Shelf} shelf
   */
  constructor(walker, stage, shelf) {
    this.#walker = walker;
    this.#stage = stage;
    this.#shelf = shelf;
    this.#offers = new Offers(find("#offers", HTMLElement), walker, stage);
    find("#plan-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      const plan = this.#typed.value.replaceAll(LINE_END, "\n");
      if (plan.trim()) stage.present(plan, 0, { title: "The typed plan" });
    });
    this.#typed.addEventListener("paste", (event) =>
      this.#insert(event, event.clipboardData?.getData("text")),
    );
    this.#typed.addEventListener("drop", (event) => this.#insert(event, event.dataTransfer?.getData("text")));
    this.#typed.addEventListener("beforeinput", (event) => this.#insert(event, event.data));
    const format = find("#plan-format", HTMLSelectElement);
    onClick("#download-plan", () => this.#download(this.#stage.shownPlan, format.value));
    onClick("#download-level", () => this.#downloadLevel());
    walker.onChange(() => this.#draw());
  }

  reset() {
    this.#found = null;
    say(this.#status, "");
    say(this.#saveStatus, "");
  }

  /** @param {Listed["saved"]} saved */
  offerSaved(saved) {
    this.#offers.fix(
      saved.map(({ title, lurd }, index) => ({ title: title ?? `Saved game ${index + 1}`, plan: lurd })),
    );
  }

  /**
   * @param {{ actions: string[], from: number, prints: Prints | null }} found
   * @param {boolean} isWantedNow
   */
  offerFound({ actions, from, prints }, isWantedNow) {
    const plan = planOf(actions);
    this.#found = { plan, prints };
    this.#walker.keep({ plan, title: FOUND, length: actions.length, byHand: 0 });
    if (isWantedNow) this.#stage.present(plan, from, { title: FOUND });
  }

  #draw() {
    const { subject, title, timeline, endsAtGoal } = this.#walker;
    const { length } = this.#stage.shownPlan;
    const summary = length ? `${title}: ${counted(length, "action")}.` : "No plan is on the board.";
    say(find("#plan-summary", HTMLElement), summary);
    const isSolution = endsAtGoal && length > 0 && length === timeline?.steps.length;
    this.#saveButton.hidden = !isSolution || isTheory(subject?.source.file ?? "");
  }

  /**
   * @param {Event} event
   * @param {string | null | undefined} text
   */
  #insert(event, text) {
    if (!text?.trim().includes("\n")) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = this.#typed;
    this.#typed.setRangeText(text.replace(/\r?\n/g, LINE_END), selectionStart ?? 0, selectionEnd ?? 0, "end");
  }

  /** Only the built-in rules come with dead squares. */
  #isPlainSokoban() {
    return !isTheory(this.#walker.subject?.source.file ?? "") || Boolean(this.#walker.timeline?.floor?.dead);
  }

  async #downloadLevel() {
    if (this.#isPlainSokoban()) return this.#download([], "sok");
    const file = this.#walker.subject?.source.file ?? "";
    await downloadFile(file, this.#shelf);
    const others = await consultedBy(file, this.#shelf);
    const note = `${file} is not the whole puzzle. Download what it consults too: ${others.join(", ")}.`;
    say(this.#status, others.length ? note : "", "note");
  }

  /**
   * @param {string[]} past
   * @param {string} format
   */
  async #download(past, format) {
    const source = this.#walker.subject?.source;
    if (!source) return;
    try {
      if (format === "sok" && !this.#isPlainSokoban()) {
        throw new Error("This level has rules of its own, which .sok cannot hold. Choose another format.");
      }
      const found = this.#found?.plan === planOf(past) ? this.#found.prints : null;
      const text = found?.[format] ?? (await ask("print", { source, past })).prints[format];
      const subjects = ["text", "json"].includes(format) ? "plans that reach the goal" : "Sokoban on a grid";
      if (!text) throw new Error(`That format is for ${subjects}.`);
      download(`${stem(source.file)}-${source.level}.${EXTENSIONS[format]}`, text);
      say(this.#status, "");
    } catch (error) {
      say(this.#status, messageOf(error), "error");
    }
  }

  /** Puts the plan into the file's text, and saves a served file unless it has other changes. */
  async #saveSolution() {
    const [shelf, source, past] = [this.#shelf, this.#walker.subject?.source, this.#stage.shownPlan];
    if (!source) return;
    const { file } = source;
    try {
      if (shelf.isServed(file)) await refresh(shelf);
      const { text } = await ask("record", { source, past });
      if (shelf.text(file) !== source.files[file]) throw new Error(`${file} has just changed. Try again.`);
      if (text === null) return say(this.#saveStatus, `${file} has this solution already, or one as good.`);
      const isToBeSaved = shelf.isServed(file) && !shelf.isEdited(file);
      shelf.write(file, text);
      if (isToBeSaved && (await save(shelf, file))) {
        say(this.#saveStatus, `The solution is saved in ${file}.`, "good");
      } else {
        const button = shelf.isServed(file) ? "Save" : "Download";
        const note = `The solution is in the text of ${file}. ${button} writes that to disk.`;
        say(this.#saveStatus, note, "note");
      }
    } catch (error) {
      say(this.#saveStatus, messageOf(error), "error");
    }
  }
}
