// Where a level or a theory is played and replayed: the board, its status line, and the slider with its buttons.

import { ask } from "../api.js";
import { clamp } from "../cells.js";
import { andMore, find, html, onClick, refill, say, stamp, takesKeys } from "../dom.js";
import { offer } from "../notice.js";
import { planOf } from "../words.js";
import { Board } from "./board.js";
import { Scene } from "./scene.js";
/** @import { Walker } from "./walker.js" */

/** @type {Record<string, Way | undefined>} */
const WAYS = { ArrowUp: "north", ArrowRight: "east", ArrowDown: "south", ArrowLeft: "west" };
/** A replay takes about this long, as far as its steps can still be followed. */
const REPLAY_MS = 6000;
const [SHORTEST_STEP_MS, LONGEST_STEP_MS] = [30, 500];

export class Stage {
  #root;
  #walker;
  #scene;
  #slider;
  /** @type {number | undefined} */
  #timer;
  /** @type {{ file: string, plan: string } | null} A link's plan, until its file is on the board. */
  #linked = null;

  /**
   * @param {HTMLElement} host
   * @param {Walker} walker
   */
  constructor(host, walker) {
    this.#root = stamp(host, "#stage");
    this.#walker = walker;
    this.#scene = new Scene(find(".own .scene", HTMLElement, host));
    this.#scene.picture.addEventListener("click", (event) => {
      const cell = walker.timeline?.floor?.names[this.#scene.board.cellAt(event) ?? -1];
      if (cell) this.#order({ cell });
    });
    this.#slider = find("[type=range]", HTMLInputElement, host);
    this.#slider.addEventListener("input", () => {
      const place = this.#slider.valueAsNumber;
      this.#seek(() => place);
    });
    onClick(".restart", () => this.#seek(() => 0), host);
    onClick(".undo", () => this.#seek((at) => at - 1), host);
    onClick(".redo", () => this.#seek((at) => at + 1), host);
    onClick(".play", () => this.#toggle(), host);
    // After a drag, the keys are for the board again.
    this.#slider.addEventListener("pointerup", () => this.#slider.blur());
    find(".options", HTMLElement, host).addEventListener("change", () => this.#draw());
    document.addEventListener("keydown", (event) => this.#press(event));
    walker.onChange(() => this.#draw());
    walker.onChange(() => this.#showLinked());
  }

  /**
   * Replaces the steps with a plan's, and plays it from a place in it.
   * @param {string} plan
   * @param {number} from
   * @param {Parameters<Walker["follow"]>[2]} origin
   */
  present(plan, from = 0, origin = {}) {
    this.pause();
    this.#walker.follow(plan, from, origin, () => this.#play());
    this.#root.scrollIntoView({ block: "nearest" });
  }

  /**
   * Presents a text if it is a plan. If not, throws an error that says why.
   * @param {string} text
   * @param {boolean} mayBeFacts Then it must start with an action that the rules know.
   */
  async presentPasted(text, mayBeFacts) {
    const { subject } = this.#walker;
    if (!subject) throw new Error("No level is open.");
    const { steps, refusal, precondition } = await ask("walk", { ...subject, next: [{ plan: text }] });
    if (!steps.length && !(mayBeFacts ? precondition : refusal)) throw new Error("It has no action.");
    this.present(text, 0, { title: "The pasted plan" });
  }

  /**
   * Shows the plan of a link as soon as its file is on the board.
   * @param {string} file
   * @param {string} plan
   */
  expect(file, plan) {
    this.#linked = plan ? { file, plan } : null;
  }

  get isPlaying() {
    return this.#timer !== undefined;
  }

  /** A replay counts whole, wherever it stands. Of the user's own moves, those that are undone do not count. */
  get shownPlan() {
    const { timeline, isPlayed } = this.#walker;
    return timeline?.actions(isPlayed && !this.isPlaying ? timeline.at : Infinity) ?? [];
  }

  get showsDeadSquares() {
    return this.#root.classList.contains("with-dead");
  }

  focus() {
    find(".own .scene", HTMLElement, this.#root).focus({ preventScroll: true });
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = undefined;
    find(".play", HTMLElement, this.#root).textContent = "Play";
  }

  /** Moves that the user has stored for the same level stay on the board, unless they ask for the link's. */
  #showLinked() {
    const { subject, timeline, story } = this.#walker;
    if (!this.#linked || !subject || !timeline) return;
    const { file, plan } = this.#linked;
    if (file !== (subject.source.axioms ?? subject.source.file)) return;
    this.#linked = null;
    const show = () => {
      this.pause();
      this.#walker.follow(plan, Infinity, { title: "The link's plan" }, () => {});
    };
    if (!story) return show();
    if (story === plan) return this.#seek(() => Infinity);
    const withdraw = offer("The link has a plan too, but the board shows the one that you had here.", {
      "Show the link's plan": show,
    });
    this.#walker.signal.addEventListener("abort", withdraw);
  }

  #play() {
    const { timeline } = this.#walker;
    this.pause();
    if (!timeline?.steps.length) return;
    if (timeline.at === timeline.steps.length) this.#walker.seek(() => 0);
    const advance = () => {
      if (timeline === this.#walker.timeline && timeline.at < timeline.steps.length)
        this.#walker.seek((at) => at + 1);
      else this.pause();
    };
    const stepTime = clamp(REPLAY_MS / timeline.steps.length, SHORTEST_STEP_MS, LONGEST_STEP_MS);
    this.#timer = setInterval(advance, stepTime);
    find(".play", HTMLElement, this.#root).textContent = "Pause";
  }

  #toggle() {
    if (this.isPlaying) this.pause();
    else this.#play();
  }

  /** @param {Order} order */
  #order(order) {
    this.pause();
    this.#walker.order(order);
  }

  /** @param {(at: number) => number} where */
  #seek(where) {
    this.pause();
    this.#walker.seek(where);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isForOthers =
      event.defaultPrevented || takesKeys(event.target) || event.altKey || event.ctrlKey || event.metaKey;
    if (isForOthers || !this.#root.checkVisibility()) return;
    const go = this.#walker.timeline?.floor === null ? undefined : WAYS[event.key];
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      z: () => this.#seek((at) => at - 1),
      u: () => this.#seek((at) => at - 1),
      y: () => this.#seek((at) => at + 1),
      r: () => this.#seek(() => 0),
      p: () => this.#toggle(),
    };
    const act = go ? () => this.#order({ go }) : keys[event.key.toLowerCase()];
    if (act) event.preventDefault();
    act?.();
  }

  #draw() {
    const { timeline } = this.#walker;
    const [at, length, floor] = [timeline?.at ?? 0, timeline?.steps.length ?? 0, timeline?.floor];
    const part = (/** @type {string} */ selector) => find(selector, HTMLElement, this.#root);
    /** @type {(name: string, isOffered: boolean) => boolean} */
    const option = (name, isOffered) => {
      part(`.show-${name}`).hidden = !isOffered;
      return isOffered && find(`.show-${name} input`, HTMLInputElement, this.#root).checked;
    };
    this.#scene.board.isCloseUp = option("close-up", Boolean(floor && Board.isLarge(floor)));
    this.#root.classList.toggle("with-dead", option("dead", Boolean(floor?.dead)));
    this.#root.classList.toggle("with-names", option("names", Boolean(floor && Board.hasNames(floor))));
    this.#scene.draw(timeline);
    say(part(".status"), ...status(this.#walker));
    this.#slider.max = String(length);
    this.#slider.value = String(at);
    this.#slider.disabled = length === 0;
    part(".place").textContent = `${at} / ${length}`;
    const idle = { restart: at === 0, undo: at === 0, redo: at === length, play: length === 0 };
    // Unlike a disabled button, these keep the focus.
    for (const [name, isIdle] of Object.entries(idle)) part(`.${name}`).ariaDisabled = String(isIdle);
    refill(part(".possible"), this.#possibleActions());
    part(".transport").hidden = !timeline;
    part(".options").hidden = !floor;
  }

  #possibleActions() {
    if (!this.#walker.details) return [];
    const { possible, possible_count: count } = this.#walker.details.walked;
    const buttons = possible.map((action) =>
      html("button", { click: () => this.#order({ plan: planOf([action]) }) }, action),
    );
    const label = html("span", { class: "aside" }, count ? "Possible:" : "No action is possible.");
    return [label, ...buttons, andMore("span", count - possible.length)];
  }
}

/**
 * @param {Walker} walker
 * @returns {[string, "plain" | "good" | "warning" | "error"]}
 */
function status({ timeline, present, deadlock, error, title, isPlayed, isCutShort }) {
  if (error || !timeline) return [error, error ? "error" : "plain"];
  if (isCutShort) return [`Refused at step ${timeline.at + 1}: ${present?.refusal}`, "error"];
  if (present?.refusal) return [`Refused: ${present.refusal}`, "error"];
  if (present?.trouble) return [present.trouble, "error"];
  if (present?.goal)
    return [timeline.at ? `Solved in ${timeline.tally()}.` : "The goal holds at the start.", "good"];
  if (present && title && !isPlayed && timeline.at === timeline.steps.length) {
    const cause = deadlock ? ` Deadlock: ${deadlock}.` : "";
    return [`The plan ends after ${timeline.tally()}, short of the goal.${cause}`, "warning"];
  }
  if (deadlock) return [`Deadlock: ${deadlock}.${timeline.at ? " Undo to go on." : ""}`, "warning"];
  if (timeline.at) return [`${timeline.tally()}.`, "plain"];
  if (timeline.floor && !timeline.start.length)
    return ["The board is empty, since no fluent holds in s0.", "warning"];
  if (present?.possible_count === 0) return ["Nothing can be done at the start.", "warning"];
  if (timeline.floor) return ["Use the arrow keys, or click a cell.", "plain"];
  return ["Choose one of the possible actions.", "plain"];
}
