// The list of a Zillions file's variants. The chosen one is followed while the text is edited, even if it is renamed.

import { ask, nullIfMistake } from "../api.js";
import { find, html, refill } from "../dom.js";

export class Variants {
  /** The title of a variant that is chosen, but that the rules do not have. The first game stands in for it. */
  missing = "";
  #list = find("#variant", HTMLSelectElement);
  #onRename;
  /** @type {string[]} */
  #titles = [];
  #place = 0;
  /** The title under which the chosen one is stored. Empty for the first game. */
  #wish = "";

  /**
   * @param {(title: string) => void} onChoose
   * @param {(old: string, title: string) => void} onRename
   */
  constructor(onChoose, onRename) {
    this.#onRename = onRename;
    this.#list.addEventListener("change", () => {
      this.#place = this.#list.selectedIndex;
      this.#wish = this.#place ? this.#list.value : "";
      onChoose(this.#wish);
    });
  }

  /** Of the variant that is being played. */
  get title() {
    return this.missing ? "" : this.#wish;
  }

  /** For another file. */
  forget() {
    this.#titles = [];
    this.#place = 0;
    this.#wish = this.missing = "";
  }

  /**
   * The source, with the variant that has this title or had it before the latest edit.
   * @param {Source} source
   * @param {string} wish
   * @param {AbortSignal} signal
   * @returns {Promise<Source>}
   */
  async locate(source, wish, signal) {
    if (wish !== this.#wish) this.#place = wish ? this.#titles.indexOf(wish) : 0;
    this.#wish = wish;
    this.missing = "";
    if (!wish) return source;
    // There are no titles if the file's first game cannot be read.
    const titles = (await ask("game", { source, past: [] }, signal).catch(nullIfMistake))?.variants;
    if (!titles) return { ...source, variant: wish };
    const isInPlace =
      this.#place >= 0 &&
      titles.length === this.#titles.length &&
      titles.every((title, place) => place === this.#place || title === this.#titles[place]);
    if (!isInPlace) this.#place = titles.indexOf(wish);
    this.#titles = titles;
    if (this.#place < 0) {
      this.missing = wish;
      return source;
    }
    const title = titles[this.#place];
    // Half typed, a title may be empty or another's.
    if (!title || titles.indexOf(title) !== this.#place)
      return { ...source, variant: String(this.#place + 1) };
    this.#wish = this.#place ? title : "";
    if (this.#wish !== wish) this.#onRename(wish, this.#wish);
    return { ...source, variant: title };
  }

  /** @param {Game | null} game */
  draw(game) {
    if (game && !this.#wish) this.#titles = game.variants;
    const options = this.#titles.map((title) => html("option", { value: title }, title));
    refill(this.#list, options);
    const place = Math.max(this.#place, 0);
    if (this.#list.selectedIndex !== place) this.#list.selectedIndex = place;
    find("#variants", HTMLElement).hidden = this.#titles.length < 2;
  }
}
