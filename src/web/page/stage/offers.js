// A button for each plan that can be replayed: those that come with the puzzle, and the user's earlier attempts.

import { html, refill } from "../dom.js";
import { counted } from "../words.js";
import { OWN } from "./attempts.js";
/** @import { Stage } from "./stage.js" */
/** @import { Walker } from "./walker.js" */

/** @typedef {{ title: string, plan: string, length?: number, byHand?: number }} Offer */

export class Offers {
  #host;
  #walker;
  #stage;
  /** @type {Offer[]} */
  #fixed = [];

  /**
   * @param {HTMLElement} host
   * @param {Walker} walker
   * @param {Stage} stage
   */
  constructor(host, walker, stage) {
    this.#host = host;
    this.#walker = walker;
    this.#stage = stage;
    walker.onChange(() => this.draw());
  }

  /** @param {Offer[]} offers Those that come with the puzzle. */
  fix(offers) {
    this.#fixed = offers;
    this.draw();
  }

  draw() {
    const buttons = this.#all().map(({ title, length }, index, all) => {
      const isRepeated = all.findIndex((other) => other.title === title) < index;
      const label = isRepeated && length ? `${title} (${counted(length, "action")})` : title;
      return html("button", { click: () => this.#present(this.#all()[index]) }, label);
    });
    refill(this.#host, buttons.length ? [html("span", {}, "Replay:"), ...buttons] : []);
  }

  /** @returns {Offer[]} */
  #all() {
    const { earlier, story, title, isPlayed } = this.#walker;
    const isElsewhere = (/** @type {Offer} */ it) =>
      (isPlayed && it.plan === story && it.title === title) ||
      this.#fixed.some((fixed) => fixed.plan === it.plan && fixed.title === it.title);
    return [...this.#fixed, ...earlier.filter((attempt) => !isElsewhere(attempt))];
  }

  /** @param {Offer} offer */
  #present({ plan, title, byHand }) {
    this.#stage.present(plan, 0, { title, byHand: title === OWN ? Infinity : byHand });
  }
}
