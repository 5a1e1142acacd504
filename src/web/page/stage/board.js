// A Sokoban board in SVG, one unit to a cell. Each kind of thing has a shape of its own, not only a colour.

import { clamp } from "../cells.js";
import { fragment, svg } from "../dom.js";

const MOST_NAMED_CELLS = 180;
const CLOSE_UP_SIDE = 21;

export class Board {
  /** Show only the cells around the agent. */
  isCloseUp = false;
  #picture;
  #things = svg("g");
  /** @type {Floor | null} */
  #floor = null;
  /** @type {Map<string, { sign: string, place: string, shape: SVGGElement }>} By fluent. */
  #drawn = new Map();

  /** @param {SVGSVGElement} picture */
  constructor(picture) {
    this.#picture = picture;
  }

  /** @param {Floor} floor */
  static isLarge({ width, names }) {
    return Math.max(width, names.length / width) > CLOSE_UP_SIDE * 1.5;
  }

  /** @param {Floor} floor */
  static hasNames({ names }) {
    return names.length <= MOST_NAMED_CELLS;
  }

  /**
   * @param {Floor} floor
   * @param {Iterable<Fluent>} fluents
   */
  draw(floor, fluents) {
    if (floor !== this.#floor) {
      this.#floor = floor;
      this.#drawn = new Map();
      this.#things = svg("g");
      this.#picture.replaceChildren(ground(floor), this.#things);
    }
    const things = [...fluents].filter((fluent) => fluent.sign);
    this.#place(things, floor.width);
    this.#frame(floor, things.findLast((thing) => thing.sign === "@")?.cell ?? 0);
  }

  /**
   * The cell under the pointer, if there is one.
   * @param {MouseEvent} event
   */
  cellAt(event) {
    const toCells = this.#picture.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toCells);
    const { width, names } = this.#floor ?? { width: 0, names: [] };
    const isInside = x >= 0 && x < width && y >= 0 && y < names.length / width;
    return isInside ? Math.floor(y) * width + Math.floor(x) : null;
  }

  /**
   * A shape whose fluent is gone serves for a new one with the same sign, and so slides there.
   * @param {Fluent[]} things
   * @param {number} width
   */
  #place(things, width) {
    const holding = new Set(things.map((thing) => thing.text));
    const gone = [...this.#drawn].filter(([text]) => !holding.has(text));
    gone.forEach(([text]) => this.#drawn.delete(text));
    const spare = gone.map(([, drawn]) => drawn);
    if (spare.length > 2) spare.splice(0).forEach(({ shape }) => shape.remove());
    // Wrong axioms put several things on one cell, and each must be seen.
    for (const [cell = 0, crowd] of Map.groupBy(things, (thing) => thing.cell)) {
      crowd.forEach(({ text, sign = "", home }, rank) => {
        const drawn = this.#drawn.get(text) ?? this.#enter(text, sign, spare);
        const shift = crowd.length > 1 ? (0.4 * rank) / (crowd.length - 1) : 0;
        const [x, y] = [(cell % width) + shift, Math.floor(cell / width) + shift];
        const place = `translate(${x}px, ${y}px) scale(${crowd.length > 1 ? 0.6 : 1})`;
        if (place !== drawn.place) drawn.shape.style.transform = drawn.place = place;
        drawn.shape.classList.toggle("home", home === true);
      });
    }
    spare.forEach(({ shape }) => shape.remove());
  }

  /**
   * @param {string} text
   * @param {string} sign
   * @param {{ sign: string, place: string, shape: SVGGElement }[]} spare
   */
  #enter(text, sign, spare) {
    const index = spare.findIndex((drawn) => drawn.sign === sign);
    const [reused] = index >= 0 ? spare.splice(index, 1) : [];
    const drawn = reused ?? { sign, place: "", shape: this.#things.appendChild(thing(sign)) };
    drawn.shape.children[0].textContent = text;
    this.#drawn.set(text, drawn);
    return drawn;
  }

  /**
   * @param {Floor} floor
   * @param {number} centre
   */
  #frame(floor, centre) {
    const most = this.isCloseUp && Board.isLarge(floor) ? CLOSE_UP_SIDE : Infinity;
    const span = (/** @type {number} */ middle, /** @type {number} */ whole) => {
      const length = Math.min(whole, most);
      return [clamp(middle - (length >> 1), 0, whole - length), length];
    };
    const [left, width] = span(centre % floor.width, floor.width);
    const [top, height] = span(Math.floor(centre / floor.width), floor.names.length / floor.width);
    const box = `${left} ${top} ${width} ${height}`;
    if (box !== this.#picture.getAttribute("viewBox")) this.#picture.setAttribute("viewBox", box);
    this.#picture.classList.toggle("far", Board.isLarge(floor) && !this.isCloseUp);
    this.#picture.style.setProperty("--rows", String(height));
  }
}

/**
 * One path for many cells, which keeps a large board quick.
 * @param {string} kind
 * @param {number[]} cells
 * @param {number} width
 * @param {string} outline From a cell's top left corner.
 */
export function tiles(kind, cells, width, outline = "h1v1h-1z") {
  const parts = cells.map((cell) => `M${cell % width} ${Math.floor(cell / width)}${outline}`);
  return svg("path", { class: kind, d: parts.join("") });
}

/**
 * As `tiles`, with the neighbours in a row as one shape.
 * @param {string} kind
 * @param {number[]} cells In order.
 * @param {number} width
 */
function strips(kind, cells, width) {
  const goesOn = (/** @type {number} */ index) =>
    cells[index] === cells[index - 1] + 1 && cells[index] % width > 0;
  const parts = cells.map((cell, index) => {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    return (goesOn(index) ? "" : `M${x} ${y + 1}v-1`) + (goesOn(index + 1) ? "" : `H${x + 1}v1z`);
  });
  return svg("path", { class: kind, d: parts.join("") });
}

export const DIAMOND = "m.5 .2l.3 .3-.3 .3-.3-.3z";

/** @param {Floor} floor */
function ground(floor) {
  const { width, names, walls, targets, dead } = floor;
  const inside = [...names.keys()].filter((cell) => names[cell] !== null);
  const isDark = (/** @type {number} */ cell) => ((cell % width) + Math.floor(cell / width)) % 2 === 1;
  const label = (/** @type {string} */ kind, /** @type {number} */ cell, /** @type {string} */ text) => {
    const y = Math.floor(cell / width) + (kind === "name" ? 0.87 : 0.5);
    return svg("text", { class: kind, x: (cell % width) + 0.5, y }, text);
  };
  const named = Board.hasNames(floor) ? inside : [];
  const targetCells = targets.map(([cell]) => cell);
  return fragment([
    strips("floor", inside, width),
    tiles("floor dark", inside.filter(isDark), width),
    tiles("wall", walls, width),
    tiles("dead", dead ?? [], width, "m.38 .38l.24 .24m0-.24l-.24 .24"),
    tiles("target", targetCells, width, DIAMOND),
    ...targets.map(([cell, sign]) => sign !== "." && label("target-sign", cell, sign)),
    ...named.map((cell) => label("name", cell, names[cell] ?? "")),
  ]);
}

/** @param {string} sign */
function thing(sign) {
  if (sign === "@") {
    const face = svg("path", { class: "face", d: "M.4 .41v.03M.6 .41v.03M.38 .57q.12 .1 .24 0" });
    const head = svg("circle", { cx: 0.5, cy: 0.48, r: 0.33 });
    return svg("g", { class: "thing agent" }, svg("title"), svg("g", {}, head, face));
  }
  const mark =
    sign === "$"
      ? svg("path", { class: "planks", d: "M.28 .26l.44 .44m0-.44l-.44 .44" })
      : svg("text", { x: 0.5, y: 0.48 }, sign);
  const box = svg("rect", { x: 0.17, y: 0.15, width: 0.66, height: 0.66, rx: 0.08 });
  const tick = svg("path", { class: "tick", d: "M.32 .5l.13 .14 .24-.3" });
  return svg("g", { class: "thing crate" }, svg("title"), svg("g", {}, box, mark, tick));
}
