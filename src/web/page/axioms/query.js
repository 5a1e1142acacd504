// Asks a goal in the situation that the board shows.

import { ask } from "../api.js";
import { find, html, refill } from "../dom.js";
import { recall, remember } from "../files/storage.js";
import { Latest } from "../jobs.js";
/** @import { Walker } from "../stage/walker.js" */

export class Query {
  #walker;
  #onPlace;
  #goal = find("#goal", HTMLInputElement);
  #answer = find("#answer", HTMLElement);
  #job = new Latest();
  /** The actions that lead to the situation which the answer is about. */
  #past = "";

  /**
   * @param {Walker} walker
   * @param {(file: string, line: number) => void} onPlace
   */
  constructor(walker, onPlace) {
    this.#walker = walker;
    this.#onPlace = onPlace;
    walker.onChange(() => {
      if (String(walker.timeline?.actions()) !== this.#past) this.clear();
    });
    this.#goal.value = recall("query", { goal: "poss(A, S)" }).goal;
    this.#goal.addEventListener("input", () => remember("query", { goal: this.#goal.value }));
    find("#query", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#ask(event.submitter?.id === "why");
    });
  }

  clear() {
    this.#job.stop();
    refill(this.#answer, []);
  }

  /** @param {boolean} why */
  #ask(why) {
    const [source, past] = [this.#walker.subject?.source, this.#walker.timeline?.actions() ?? []];
    if (!source) return;
    this.#past = String(past);
    const job = async (/** @type {AbortSignal} */ signal) => {
      refill(this.#answer, [html("span", { "data-tone": "busy" }, "Asking…")]);
      const { text, warnings } = await ask("query", { source, goal: this.#goal.value, past, why }, signal);
      const situation = past.length ? `after step ${past.length}` : "s0";
      const heading = html("span", { class: "aside" }, `With S the situation ${situation}:\n`);
      const notes = warnings.map((it) => html("div", { "data-tone": "warning" }, it));
      refill(this.#answer, [heading, ...this.#linked(text, source), ...notes]);
      this.#answer.scrollIntoView({ block: "nearest" });
    };
    this.#job.run(job, (message) => refill(this.#answer, [html("span", { "data-tone": "error" }, message)]));
  }

  /**
   * Makes a button of each `(file:line)` that is in one of the user's files.
   * @param {string} text
   * @param {Source} source
   */
  #linked(text, source) {
    return text.split(/(?<= {2})(\([^\n()]+:\d+\))$/m).map((part) => {
      const [, file, line] = part.match(/^\((.+):(\d+)\)$/) ?? [];
      return file in source.files
        ? html("button", { class: "link", click: () => this.#onPlace(file, Number(line)) }, part)
        : part;
    });
  }
}
