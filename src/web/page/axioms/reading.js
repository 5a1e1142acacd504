// Typesets how a document in logic was read.

import { ask } from "../api.js";
import { find, html, refill } from "../dom.js";
import { Latest } from "../jobs.js";

export class Reading {
  #onLine;
  #card = find("#reading", HTMLElement);
  #body = find("#reading div", HTMLElement);
  #job = new Latest();

  /** @param {(line: number) => void} onLine */
  constructor(onLine) {
    this.#onLine = onLine;
  }

  /** @param {Source | null} source Null for a theory that is no such document. */
  show(source) {
    this.#card.hidden = !source;
    if (!source) return this.#job.stop();
    const job = async (/** @type {AbortSignal} */ signal) => {
      const { sections } = await ask("reading", { source }, signal);
      const parts = sections.flatMap(({ heading, axioms, more }) => [
        html("h3", {}, heading),
        ...axioms.map((axiom) => this.#axiom(axiom)),
        more > 0 && html("p", { class: "aside" }, `And ${more} more.`),
      ]);
      refill(this.#body, parts);
    };
    this.#job.run(job, (message) => refill(this.#body, [html("p", { "data-tone": "error" }, message)]));
  }

  /** @param {ReadAxiom} axiom */
  #axiom({ line, rows }) {
    const typeset = (/** @type {string[]} */ row) =>
      html("span", {}, ...row.map((text, index) => (index % 2 ? html("var", {}, text) : text)));
    const title = line && `Read from line ${line}`;
    const click = () => line && this.#onLine(line);
    return html("button", { class: rows.length > 1 ? "axiom" : "fact", title, click }, ...rows.map(typeset));
  }
}
