// A collection's thumbnails. Only those in sight exist, so any number of levels scrolls alike.

import { ARROWS, cellsWith, clamp } from "../cells.js";
import { find, html, svg } from "../dom.js";
import { watch } from "../files/storage.js";
import { DIAMOND, tiles } from "../stage/board.js";
import { counted } from "../words.js";
import { isSolved } from "./progress.js";
/** @import { Level } from "./progress.js" */

/** In pixels, as in the style sheet. */
const [LEAST_TILE_WIDTH, TILE_HEIGHT] = [96, 112];
/** As the page itself names a level: "12", "Level 12", "Level 12: Title" or "12. Title". */
const NUMBERED = /^(?:level|no\.?)? ?#? ?(\d+)(?:[.: ] ?(.*))?$/;

export class Gallery {
  #list = find("#gallery", HTMLElement);
  #sheet = find("#gallery > div", HTMLElement);
  #filter = find("#level-filter", HTMLInputElement);
  #onChoose;
  /** @type {Level[]} */
  #levels = [];
  /** @type {number[]} The numbers of the levels that pass the filter. */
  #shown = [];
  /** @type {Map<number, HTMLElement>} */
  #tiles = new Map();
  #chosen = 0;

  /** @param {(number: number, isFinal: boolean) => void} onChoose Not final while the keys browse. */
  constructor(onChoose) {
    this.#onChoose = onChoose;
    this.#list.addEventListener("scroll", () => this.#draw());
    this.#list.addEventListener("keydown", (event) => this.#press(event));
    this.#filter.addEventListener("input", () => this.#sift());
    this.#filter.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" && this.#shown.length) onChoose(this.#shown[0], true);
    });
    new ResizeObserver(() => this.#reveal()).observe(this.#list);
    watch("solved", () => this.#levels.length && this.#draw());
  }

  /** @param {Level[]} levels */
  show(levels) {
    this.#levels = levels;
    this.#filter.value = "";
    this.#filter.placeholder = `Find among ${counted(levels.length, "level")}`;
    this.#tiles.clear();
    this.#sift();
  }

  /** @param {number} chosen */
  mark(chosen) {
    this.#chosen = chosen;
    this.#reveal();
  }

  #sift() {
    const words = this.#filter.value.trim().toLowerCase();
    const titles = this.#levels.map((level) => (level.title ?? "").toLowerCase());
    const numbers = titles.flatMap((title, index) => (title.includes(words) ? [index + 1] : []));
    const [, number, title = ""] = words.replace(/\s+/g, " ").match(NUMBERED) ?? [];
    const isMeant = titles[Number(number) - 1]?.includes(title);
    this.#shown = [...new Set(isMeant ? [Number(number), ...numbers] : numbers)];
    this.#list.scrollTop = 0;
    this.#draw();
  }

  #columns() {
    return Math.max(1, Math.floor(this.#list.clientWidth / LEAST_TILE_WIDTH));
  }

  #reveal() {
    this.#draw();
    const top = Math.floor(this.#shown.indexOf(this.#chosen) / this.#columns()) * TILE_HEIGHT;
    if (top >= 0)
      this.#list.scrollTop = clamp(this.#list.scrollTop, top + TILE_HEIGHT - this.#list.clientHeight, top);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [across, down] = ARROWS[event.key] ?? [{ Home: -Infinity, End: Infinity, Enter: 0 }[event.key], 0];
    if (across === undefined || !this.#shown.length) return;
    event.preventDefault();
    const place = this.#shown.indexOf(this.#chosen) + across + down * this.#columns();
    this.#onChoose(this.#shown[clamp(place, 0, this.#shown.length - 1)], event.key === "Enter");
  }

  #draw() {
    const columns = this.#columns();
    this.#sheet.style.height = `${Math.ceil(this.#shown.length / columns) * TILE_HEIGHT}px`;
    const row = Math.max(0, Math.floor(this.#list.scrollTop / TILE_HEIGHT) - 1);
    const rows = Math.ceil(this.#list.clientHeight / TILE_HEIGHT) + 3;
    const numbers = this.#shown.slice(row * columns, (row + rows) * columns);
    this.#sheet.style.paddingTop = `${row * TILE_HEIGHT}px`;
    this.#sheet.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
    this.#tiles = new Map(numbers.map((number) => [number, this.#tiles.get(number) ?? this.#tile(number)]));
    for (const [number, tile] of this.#tiles) {
      tile.ariaSelected = String(number === this.#chosen);
      tile.classList.toggle("solved", isSolved(this.#levels[number - 1]));
    }
    // A tile that is put in again between a press and its release gets no click.
    const wanted = [...this.#tiles.values()];
    const { children } = this.#sheet;
    const isAsWanted = wanted.length === children.length && wanted.every((tile, at) => tile === children[at]);
    if (!isAsWanted) this.#sheet.replaceChildren(...wanted);
    this.#list.setAttribute("aria-activedescendant", `level-${this.#chosen}`);
  }

  /** @param {number} number */
  #tile(number) {
    const { title, rows, error } = this.#levels[number - 1];
    const label = [number, shownTitle(title, number)].filter(Boolean).join(". ");
    const click = () => this.#onChoose(number, true);
    const attributes = { id: `level-${number}`, role: "option", title: error ?? label, click };
    const picture = error ? html("b", { "data-tone": "error" }, "invalid") : thumbnail(rows);
    return html("div", attributes, picture, html("span", {}, label));
  }
}

/**
 * A title that is a number would be taken for the level's place.
 * @param {string | null | undefined} title
 * @param {number} number
 */
export function shownTitle(title, number) {
  if (!title || title.replace(/^level\s*/i, "") === String(number)) return "";
  return /^\d+$/.test(title) ? `“${title}”` : title;
}

/** @param {string[]} rows */
function thumbnail(rows) {
  const width = Math.max(1, ...rows.map((row) => row.length));
  const signs = rows.map((row) => row.padEnd(width)).join("");
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${rows.length}`, "aria-hidden": "true" },
    tiles("wall", cellsWith(signs, /#/g), width),
    tiles("crates", cellsWith(signs, /[$*A-Z]/g), width, "m.1 .1h.8v.8h-.8z"),
    tiles("targets", cellsWith(signs, /[.*+a-z]/g), width, DIAMOND),
    tiles("agents", cellsWith(signs, /[@+]/g), width, "m.1 .5a.4 .4 0 1 0 .8 0a.4 .4 0 1 0-.8 0"),
  );
}
