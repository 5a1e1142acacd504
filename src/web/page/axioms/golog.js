// Runs a Golog program from the start, and plays its first execution on the board.

import { ask } from "../api.js";
import { find, html, refill } from "../dom.js";
import { Latest } from "../jobs.js";
import { counted, planOf } from "../words.js";
/** @import { Stage } from "../stage/stage.js" */
/** @import { Walker } from "../stage/walker.js" */

export class Golog {
  #walker;
  #stage;
  #program = find("#program", HTMLInputElement);
  #result = find("#execution", HTMLElement);
  #job = new Latest();

  /**
   * @param {Walker} walker
   * @param {Stage} stage
   */
  constructor(walker, stage) {
    this.#walker = walker;
    this.#stage = stage;
    find("#golog", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#run();
    });
  }

  clear() {
    this.#job.stop();
    refill(this.#result, []);
  }

  #run() {
    const source = this.#walker.subject?.source;
    if (!source) return;
    const job = async (/** @type {AbortSignal} */ signal) => {
      refill(this.#result, [html("span", { "data-tone": "busy" }, "Running…")]);
      const { actions, reason, warnings } = await ask(
        "run",
        { source, program: this.#program.value },
        signal,
      );
      const notes = warnings.map((it) => html("div", { "data-tone": "warning" }, it));
      refill(this.#result, [reason ?? `Executed ${counted(actions.length, "action")}.`, ...notes]);
      this.#stage.present(planOf(actions), 0, { title: reason ? "The furthest attempt" : "The execution" });
    };
    this.#job.run(job, (message) => refill(this.#result, [html("span", { "data-tone": "error" }, message)]));
  }
}
