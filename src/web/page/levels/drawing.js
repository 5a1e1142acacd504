// A level that is being drawn, and its text.

import { cellsWith } from "../cells.js";

/**
 * A cell's ground is `#`, a space, `.` or a small letter. What stands on it is a space, `@`, `$` or a capital.
 * @typedef {{ title: string, width: number, ground: string, things: string }} Drawing
 */

/** Lettered Sokomind has other uses for o, r, s and x. */
export const CRATE_NAMES = [..."abcdefghijklmnpqtuvwyz"];

/** @returns {Drawing} */
export function emptyRoom(width = 8, height = 7) {
  const isEdge = (/** @type {number} */ place, /** @type {number} */ length) =>
    place === 0 || place === length - 1;
  const ground = grid(width, height, (x, y) => (isEdge(x, width) || isEdge(y, height) ? "#" : " "));
  return { title: "My level", width, ground, things: " ".repeat(ground.length) };
}

/**
 * @param {string} title
 * @param {Floor} floor
 * @param {Iterable<Fluent>} fluents
 * @returns {Drawing}
 */
export function traced(title, { width, names, walls, targets }, fluents) {
  const [ground, things] = [names.map(() => " "), names.map(() => " ")];
  walls.forEach((cell) => (ground[cell] = "#"));
  targets.forEach(([cell, sign]) => (ground[cell] = sign));
  for (const { cell, sign } of fluents) if (cell !== undefined && sign) things[cell] = sign;
  return { title, width, ground: ground.join(""), things: things.join("") };
}

/**
 * @param {Drawing} one
 * @param {Drawing} other
 */
export function isSame(one, other) {
  const { title, width, ground, things } = one;
  return title === other.title && width === other.width && ground === other.ground && things === other.things;
}

/**
 * The last row and column stay last, so that a walled room stays walled.
 * @param {Drawing} drawing
 * @param {number} width
 * @param {number} height
 * @returns {Drawing}
 */
export function resized(drawing, width, height) {
  const [oldWidth, oldHeight] = [drawing.width, drawing.ground.length / drawing.width];
  /** @type {(place: number, length: number, old: number) => number | null} Null in a new row or column. */
  const origin = (place, length, old) => (place === length - 1 ? old - 1 : place < old - 1 ? place : null);
  const layer = (/** @type {string} */ signs, /** @type {string} */ edge) =>
    grid(width, height, (x, y) => {
      const [column, row] = [origin(x, width, oldWidth), origin(y, height, oldHeight)];
      if (column !== null && row !== null) return signs[row * oldWidth + column];
      return x === 0 || y === 0 || x === width - 1 || y === height - 1 ? edge : " ";
    });
  return { ...drawing, width, ground: layer(drawing.ground, "#"), things: layer(drawing.things, " ") };
}

/**
 * @param {Drawing} drawing
 * @param {number} cell
 * @param {string} sign Of either layer.
 * @returns {Drawing}
 */
export function painted(drawing, cell, sign) {
  const put = (/** @type {string} */ signs, /** @type {string} */ it) =>
    signs.slice(0, cell) + it + signs.slice(cell + 1);
  const { ground, things } = drawing;
  if (/[.a-z]/.test(sign)) return { ...drawing, ground: put(ground, sign) };
  if (/[# ]/.test(sign)) return { ...drawing, ground: put(ground, sign), things: put(things, " ") };
  const others = sign === "@" ? things.replaceAll("@", " ") : things;
  return { ...drawing, ground: ground[cell] === "#" ? put(ground, " ") : ground, things: put(others, sign) };
}

/**
 * As a board draws it.
 * @param {Drawing} drawing
 * @returns {[Floor, Fluent[]]}
 */
export function shown({ width, ground, things }) {
  /** @type {[number, string][]} */
  const targets = cellsWith(ground, /[^# ]/g).map((cell) => [cell, ground[cell]]);
  const fluents = cellsWith(things, /[^ ]/g).map((cell) => {
    const sign = things[cell];
    const home = ground[cell] === (sign === "$" ? "." : sign.toLowerCase());
    return { text: `${sign} ${cell}`, sign, cell, home };
  });
  const names = [...ground].map(() => "");
  return [{ width, names, walls: cellsWith(ground, /#/g), targets, dead: null }, fluents];
}

/**
 * In XSB, or with named crates in lettered Sokomind. Throws if that has no sign for a cell.
 * @param {Drawing} drawing
 */
export function written({ title, width, ground, things }) {
  const isLettered = /[a-z]/i.test(ground + things);
  /** @type {Record<string, string | undefined>} By ground and thing together. */
  const special = isLettered ? { "#": "O", ".": "S", $: "X", "@": "R" } : { ".$": "*", ".@": "+" };
  const signs = [...ground].map((under, cell) => {
    const both = (under + things[cell]).trim() || " ";
    if (isLettered && both.length > 1) {
      throw new Error(
        "With named crates, nothing can start on a target: their format has one sign to a cell.",
      );
    }
    return special[both] ?? both;
  });
  const rowAt = (/** @type {number} */ y) => signs.slice(y * width, (y + 1) * width).join("");
  const rows = Array.from({ length: signs.length / width }, (_, y) => rowAt(y).trimEnd());
  const name = `${title.replace(/[\\/]/g, " ").trim() || "level"}.${isLettered ? "txt" : "xsb"}`;
  const drawn = rows.join("\n").replace(/^\n+|\n+$/g, "");
  // An empty row between two others needs a sign, or the board would end there.
  return { name, text: `${titleLine(title.trim())}\n\n${drawn.replace(/^$/gm, "-")}\n` };
}

/**
 * In quotes, unless it is plainly words: it could be read as a row, as moves, as a remark or as a property.
 * @param {string} title
 */
function titleLine(title) {
  const wordLetters = title.replace(/[lurdpb\d ]/gi, "");
  const isPlain =
    /^\p{L}[\p{L}\d ]*$/u.test(title) && !/^O.*O$/.test(title) && wordLetters.length > title.length / 10;
  return isPlain || !title ? title : `"${title}"`;
}

/**
 * @param {number} width
 * @param {number} height
 * @param {(x: number, y: number) => string} sign
 */
function grid(width, height, sign) {
  const cells = Array.from({ length: width * height }, (_, cell) => cell);
  return cells.map((cell) => sign(cell % width, Math.floor(cell / width))).join("");
}
