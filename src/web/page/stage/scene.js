// A situation: on its board, or as a list of fluents if the theory is no grid.

import { andMore, find, html, refill, stamp } from "../dom.js";
import { Board } from "./board.js";
/** @import { Timeline } from "./timeline.js" */

const MOST_LISTED = 300;

export class Scene {
  #list;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.picture = find("svg", SVGSVGElement, stamp(host, "#scene"));
    this.board = new Board(this.picture);
    this.#list = find(".holding", HTMLElement, host);
  }

  /** @param {Timeline | null} timeline */
  draw(timeline) {
    this.picture.toggleAttribute("hidden", !timeline?.floor);
    this.#list.hidden = !timeline || timeline.floor !== null;
    if (timeline?.floor) this.board.draw(timeline.floor, timeline.now.values());
    else if (timeline) refill(this.#list, fluentItems(timeline));
  }
}

/**
 * What holds, with what the latest step made true marked.
 * @param {Timeline} timeline
 */
export function fluentItems({ now, steps, at }) {
  const made = new Set(steps[at - 1]?.made.map((fluent) => fluent.text));
  const texts = [...now.keys()].sort();
  if (!texts.length) return [html("li", { class: "aside" }, "No fluent holds.")];
  const item = (/** @type {string} */ text) => html("li", { class: made.has(text) && "made" }, text);
  return [...texts.slice(0, MOST_LISTED).map(item), andMore("li", texts.length - MOST_LISTED)];
}
