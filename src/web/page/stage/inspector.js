// The logic of the present step: its Poss axiom, what it changed, and the situation's term.

import { andMore, find, html, refill, stamp } from "../dom.js";
import { fluentItems } from "./scene.js";
/** @import { Walker } from "./walker.js" */

const MOST_CHANGES = 40;

export class Inspector {
  #root;
  #walker;

  /**
   * @param {HTMLElement} host
   * @param {Walker} walker
   */
  constructor(host, walker) {
    this.#root = stamp(host, "#inspector");
    this.#walker = walker;
    walker.onChange(() => this.#draw());
    find("details", HTMLDetailsElement, host).addEventListener("toggle", () => this.#draw());
  }

  #draw() {
    const { timeline, details, present, error } = this.#walker;
    // The details of a place nearby will do only until the right ones come, and under broken rules they do not.
    this.#root.hidden = !timeline || !details || Boolean(error && !present);
    if (!timeline || !details) return;
    const part = (/** @type {string} */ selector) => find(selector, HTMLElement, this.#root);
    const { precondition, refusal, refused, situation } = details.walked;
    const none = refusal
      ? `No Poss axiom is about ${refused ?? "that"}.`
      : "Take a step to see the axiom that allows it.";
    refill(part(".poss"), precondition ? axiom(precondition) : [html("p", { class: "aside" }, none)]);
    refill(part(".changes"), changes(refusal ? undefined : timeline.steps[details.at - 1]));
    part(".term").textContent = situation;
    const all = find("details", HTMLDetailsElement, this.#root);
    all.hidden = !timeline.floor;
    if (all.open) refill(part(".holding"), fluentItems(timeline));
  }
}

/** @param {Precondition} precondition */
function axiom({ action, file, line, head, conditions, bindings }) {
  const isPossible = conditions.every((condition) => condition.holds);
  const rows = conditions.map(({ written, filled, holds }) => {
    const tone = holds === null ? "untried" : holds ? "good" : "error";
    const failure = holds === false && html("strong", {}, " is false");
    const instance = holds !== null && filled !== written && html("code", { class: "filled" }, filled);
    return html("li", { "data-tone": tone }, html("code", {}, written), failure, instance);
  });
  const verdict = isPossible ? " is possible" : " is not possible";
  const place = html("span", { class: "aside" }, ` (${file}:${line})`);
  const values = bindings.map(([name, value]) => html("code", {}, `${name} = ${value}`));
  return [
    html("p", {}, html("code", {}, action), verdict, place),
    html("code", {}, rows.length ? `${head} :-` : `${head}.`),
    html("ol", { class: "conditions" }, ...rows),
    html("p", { class: "bindings" }, ...values),
  ];
}

/** @param {Step | undefined} step */
function changes(step) {
  const items = (/** @type {string[]} */ texts, /** @type {string} */ kind) => [
    ...texts.slice(0, MOST_CHANGES).map((text) => html("li", { class: kind }, text)),
    andMore("li", texts.length - MOST_CHANGES),
  ];
  const made = step?.made.map((fluent) => fluent.text) ?? [];
  const all = [...items(made, "made"), ...items(step?.unmade ?? [], "unmade")];
  return all.some(Boolean) ? all : [html("li", { class: "aside" }, "None.")];
}
