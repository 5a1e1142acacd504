// Asks for a plan, shows how the search goes, and stops it.

import { ask } from "../api.js";
import { find, onClick, say } from "../dom.js";
import { Latest } from "../jobs.js";
import { counted, planOf } from "../words.js";
/** @import { Plans } from "./plans.js" */
/** @import { Walker } from "../stage/walker.js" */

const CLOCK_MS = 250;

export class Solver {
  #walker;
  #plans;
  #search = new Latest();
  #status = find("#solver-status", HTMLElement);
  #starts = [
    onClick("#solve", () => this.#solve([])),
    onClick("#solve-here", () => this.#solve(this.#walker.timeline?.actions() ?? [])),
  ];
  #stop = onClick("#stop", () => this.reset("Stopped."));
  /** @type {number | undefined} */
  #clock;
  /** @type {string | null} The actions after which the status says that there is no plan. */
  #failedAfter = null;

  /**
   * @param {Walker} walker
   * @param {Plans} plans
   */
  constructor(walker, plans) {
    this.#walker = walker;
    this.#plans = plans;
    walker.onChange(() => {
      if (this.#failedAfter !== null && this.#failedAfter !== this.#place()) this.#end("", "plain");
    });
  }

  reset(status = "") {
    this.#search.stop();
    this.#end(status, "plain");
  }

  #place() {
    return planOf(this.#walker.timeline?.actions() ?? []);
  }

  /** @param {string[]} past */
  #solve(past) {
    const [source, timeline] = [this.#walker.subject?.source, this.#walker.timeline];
    if (!source || !timeline || !this.#stop.hidden) return;
    this.#failedAfter = null;
    const [began, planBefore] = [performance.now(), timeline.plan()];
    let searched = "";
    const tick = () =>
      say(this.#status, `Searching: ${searched}${Math.floor((performance.now() - began) / 1000)} s`, "busy");
    this.#clock = setInterval(tick, CLOCK_MS);
    this.#showButtons(true);
    tick();
    const optimize = find("#optimize", HTMLSelectElement).value;
    const seconds = Number(find("#solve-seconds", HTMLSelectElement).value);
    const job = async (/** @type {AbortSignal} */ signal) => {
      const onProgress = (/** @type {number} */ count) => (searched = `${counted(count, "position")}, `);
      const solved = await ask("solve", { source, past, optimize, seconds }, signal, onProgress);
      const earlier = ` from where you were after ${counted(past.length, "action")}`;
      const there = this.#place() === planOf(past) ? " from there" : earlier;
      this.#end(verdict(solved, past.length ? there : ""), solved.plan ? "good" : "warning");
      if (!solved.plan) {
        if (past.length) this.#failedAfter = this.#place();
        return;
      }
      // A search that a limit has ended prints its best plan as no solution.
      const prints = solved.result.status === "solved" ? solved.prints : null;
      const found = { actions: [...past, ...solved.plan], from: past.length, prints };
      // Someone who has played on meanwhile is not interrupted.
      this.#plans.offerFound(found, this.#walker.timeline?.plan() === planBefore);
    };
    this.#search.run(job, (message) => this.#end(message, "error"));
  }

  /** @type {(...status: [string, Parameters<typeof say>[2]]) => void} */
  #end = (...status) => {
    clearInterval(this.#clock);
    this.#failedAfter = null;
    say(this.#status, ...status);
    this.#showButtons(false);
  };

  /**
   * Stop has a place of its own, and does not take the focus, so that a second click or key press does not hit it.
   * @param {boolean} isSearching
   */
  #showButtons(isSearching) {
    if (document.activeElement === this.#stop) this.#starts[0].focus({ preventScroll: true });
    this.#stop.hidden = !isSearching;
    this.#starts.forEach((button) => (button.ariaDisabled = String(isSearching)));
  }
}

/**
 * @param {Solved} solved
 * @param {string} where
 */
function verdict({ result, plan, warnings }, where) {
  const { status, optimal, pushes, reason, expanded, seconds } = result;
  const time = seconds < 1 ? `${(seconds * 1000).toFixed(1)} ms` : `${seconds.toFixed(1)} s`;
  const sentences = [];
  if (plan) {
    const pushed = pushes ? `, ${counted(pushes, "push", "pushes")}` : "";
    sentences.push(`Found a plan of ${counted(plan.length, "action")}${pushed}${where}.`);
    const [first, second] = (optimal ?? "").replace("moves", "actions").split("-");
    const ties = second ? `, and none with as few has fewer ${second}` : "";
    sentences.push(first ? `Proven: none has fewer ${first}${ties}.` : "A shorter one may exist.");
    if (reason) sentences.push(`The search ended as ${reason}.`);
  } else {
    const outcome = status === "unsolvable" ? `Proven unsolvable${where}` : "No plan was found";
    sentences.push(`${outcome}: ${reason}.`);
  }
  return [...sentences, `${counted(expanded, "position")} searched in ${time}.`, ...warnings].join(" ");
}
