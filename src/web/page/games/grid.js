// A game's picture in SVG, one unit to a square, for the pointer and the keys.

import { ARROWS, clamp } from "../cells.js";
import { find, refill, svg } from "../dom.js";
import { piece } from "./pieces.js";

/** The room for the labels. */
const MARGIN = 0.6;

/** @typedef {Record<"chosen" | "offered" | "changed" | "hinted" | "winning", number[]>} Marks Squares, by how they stand out. */

export class Grid {
  #svg = find("#grid", SVGSVGElement);
  #onSquare;
  #cursor = -1;
  /** @type {Picture | null} */
  #picture = null;

  /** @param {(square: number) => void} onSquare */
  constructor(onSquare) {
    this.#onSquare = onSquare;
    this.#svg.addEventListener("keydown", (event) => this.#press(event));
  }

  /**
   * @param {Game | null} game
   * @param {Marks} marks
   */
  draw(game, marks) {
    const picture = (this.#picture = game?.picture ?? null);
    this.#svg.toggleAttribute("hidden", !picture);
    if (!game || !picture) return;
    const { columns, rows, squares } = picture;
    const [width, hadFocus] = [columns.length, this.#svg.contains(document.activeElement)];
    if (!squares[this.#cursor]) this.#cursor = squares.findIndex((square) => square);
    const isPlain = new Set(squares.flatMap((square) => square?.piece?.name ?? [])).size <= 2;
    const cells = squares.map((square, place) => {
      if (!square) return null;
      const [x, y] = [place % width, Math.floor(place / width)];
      const kinds = Object.entries(marks).flatMap(([kind, places]) => (places.includes(place) ? [kind] : []));
      const label = `${square.name}: ${square.piece?.name ?? "empty"}${kinds.includes("winning") ? ", in the winning line" : ""}`;
      return svg(
        "g",
        {
          class: ["square", (x + y) % 2 ? "dark" : "", ...kinds].join(" "),
          transform: `translate(${x} ${y})`,
          role: "button",
          "aria-label": label,
          "aria-pressed": kinds.includes("chosen") && "true",
          "data-place": place,
          tabindex: place === this.#cursor ? 0 : -1,
          click: () => ((this.#cursor = place), this.#onSquare(place)),
        },
        svg("title", {}, label),
        svg("rect", { class: "ground", width: 1, height: 1 }),
        !columns.some(Boolean) &&
          svg("text", { class: "label", x: 0.5, y: 0.1, "font-size": 0.18 }, square.name),
        square.piece && piece(square.piece, game.players, isPlain),
        svg("rect", { class: "frame", x: 0.05, y: 0.05, width: 0.9, height: 0.9, rx: 0.08 }),
      );
    });
    const size = clamp(Math.max(width, rows.length) / 30, 0.16, 0.42);
    const label = (/** @type {string} */ text, /** @type {number} */ x, /** @type {number} */ y) =>
      svg("text", { class: "label", x, y, "font-size": size, "aria-hidden": "true" }, text);
    const margin = Math.min(MARGIN, size * 2);
    this.#svg.setAttribute("viewBox", `${-margin} 0 ${width + 2 * margin} ${rows.length + margin}`);
    this.#svg.style.setProperty("--rows", String(rows.length));
    refill(this.#svg, [
      ...cells,
      ...columns.map((text, x) => label(text, x + 0.5, rows.length + margin / 2)),
      ...rows.map((text, y) => label(text, -margin / 2, y + 0.5)),
    ]);
    if (hadFocus) this.#focus();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [arrow, isChoice] = [ARROWS[event.key], event.key === "Enter" || event.key === " "];
    if (!this.#picture || !(arrow || isChoice)) return;
    event.preventDefault();
    if (!arrow) return this.#onSquare(this.#cursor);
    const [{ columns, rows, squares }, width] = [this.#picture, this.#picture.columns.length];
    // It passes over the holes of a board. Where only holes lie ahead, the next square in reading order will do.
    let [x, y] = [this.#cursor % width, Math.floor(this.#cursor / width)];
    do [x, y] = [x + arrow[0], y + arrow[1]];
    while (x in columns && y in rows && !squares[y * width + x]);
    const next =
      arrow[0] > 0
        ? squares.findIndex((square, place) => square && place > this.#cursor)
        : squares.findLastIndex((square, place) => square && place < this.#cursor);
    if (x in columns && y in rows) this.#cursor = y * width + x;
    else if (arrow[0] && next >= 0) this.#cursor = next;
    this.#focus();
  }

  #focus() {
    this.#svg.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    const square = find(`[data-place='${this.#cursor}']`, SVGElement, this.#svg);
    square.tabIndex = 0;
    square.focus({ preventScroll: true });
  }
}
