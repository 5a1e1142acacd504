// The steps that the server has answered with, and a place among them. Seeking needs no rules: it only applies or
// takes back what each step changed.

import { clamp } from "../cells.js";
import { counted, planOf } from "../words.js";

export class Timeline {
  /** @type {Step[]} */
  steps = [];
  /** How many of the steps are taken. */
  at = 0;
  /** @type {Map<string, Fluent>} Each fluent that has held, by its text. */
  #known;

  /** @param {NonNullable<Walked["start"]>} start */
  constructor({ board, fluents }) {
    this.floor = board;
    this.start = fluents;
    /** What holds now, by its text. */
    this.now = new Map(fluents.map((fluent) => [fluent.text, fluent]));
    this.#known = new Map(this.now);
  }

  /** @param {number} place */
  seek(place) {
    const end = clamp(place, 0, this.steps.length);
    while (this.at < end) {
      const { made, unmade } = this.steps[this.at++];
      unmade.forEach((text) => this.now.delete(text));
      made.forEach((fluent) => this.now.set(fluent.text, fluent));
    }
    while (this.at > end) {
      const { made, unmade } = this.steps[--this.at];
      made.forEach((fluent) => this.now.delete(fluent.text));
      unmade.forEach((text) => this.now.set(text, this.#known.get(text) ?? { text }));
    }
  }

  /**
   * Goes on from here. The steps ahead stay for as long as these are the same. Returns how many did not.
   * @param {Step[]} steps
   */
  take(steps) {
    let dropped = 0;
    for (const step of steps) {
      if (this.steps[this.at]?.action !== step.action)
        dropped += this.steps.splice(this.at, Infinity, step).length;
      step.made.forEach((fluent) => this.#known.set(fluent.text, fluent));
      this.seek(this.at + 1);
    }
    return dropped;
  }

  actions(count = this.at) {
    return this.steps.slice(0, count).map((step) => step.action);
  }

  /** The steps as LURD, if each has a letter. */
  letters(count = this.at) {
    const steps = this.steps.slice(0, count);
    return steps.every((step) => step.letter) ? steps.map((step) => step.letter).join("") : null;
  }

  /** The steps in few characters. Under wrong axioms, letters may not say which action is meant. */
  plan(count = Infinity) {
    return (this.floor?.dead ? this.letters(count) : null) ?? planOf(this.actions(count));
  }

  /** Which way each step took the agent on the board, if each took it to a neighbour. */
  ways() {
    const width = this.floor?.width ?? NaN;
    /** @type {Record<number, Way | undefined>} */
    const byOffset = { [-width]: "north", 1: "east", [width]: "south", [-1]: "west" };
    const agent = (/** @type {Fluent[]} */ fluents) => fluents.find(({ sign }) => sign === "@")?.cell ?? NaN;
    const cells = [this.start, ...this.steps.slice(0, this.at).map((step) => step.made)].map(agent);
    const ways = cells.slice(1).flatMap((cell, index) => byOffset[cell - cells[index]] ?? []);
    return ways.length === this.at ? ways : null;
  }

  /** The number of steps up to the latest push. */
  afterLastPush() {
    return this.steps.findLastIndex((step, index) => index < this.at && isPush(step)) + 1;
  }

  /** Such as "22 actions, 7 pushes". */
  tally() {
    const pushes = this.steps.slice(0, this.at).filter(isPush).length;
    return counted(this.at, "action") + (pushes ? `, ${counted(pushes, "push", "pushes")}` : "");
  }
}

/** @param {Step} step */
function isPush({ letter }) {
  return letter !== null && letter !== letter.toLowerCase();
}
