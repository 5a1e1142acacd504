// How a game's pieces look.

import { svg } from "../dom.js";

/** Those that the style sheet has, in the order in which players without a colour get them. */
const COLOURS = ["black", "white", "red", "yellow", "blue", "green", "orange", "purple"];
const SYNONYMS = new Map([
  ["dark", "black"],
  ["light", "white"],
  ["silver", "white"],
  ["gold", "yellow"],
]);

/**
 * A cross, a ring, or a disc with the piece's sign. A player or a piece that is named for a colour gets that colour.
 * @param {Piece} piece
 * @param {Game["players"]} players
 * @param {boolean} isPlain Black and white alone tell the pieces apart.
 */
export function piece({ sign, name, owner }, players, isPlain) {
  const taken = players.map((player) => colourIn(player.name));
  const ofOwner = taken[owner ?? -1];
  // Opposing sides must differ, whatever their pieces are called.
  const colour = players.length > 1 ? (ofOwner ?? colourIn(name)) : (colourIn(name) ?? ofOwner);
  if (!colour && /^x$/i.test(sign))
    return svg("path", { class: "piece cross", d: "M.27 .27l.46 .46m0-.46l-.46 .46" });
  if (!colour && /^o$/i.test(sign)) return svg("circle", { class: "piece ring", cx: 0.5, cy: 0.5, r: 0.25 });
  const isStone = isPlain && taken.includes("black") && taken.includes("white") && colour;
  const free = COLOURS.filter((it) => !taken.includes(it));
  const paint = colour ?? (owner === null ? "neutral" : free[owner % free.length]);
  const label = !isStone && svg("text", { x: 0.5, y: 0.5 }, sign);
  return svg("g", { class: `piece disc ${paint}` }, svg("circle", { cx: 0.5, cy: 0.5, r: 0.38 }), label);
}

/**
 * By the last word that starts with one, as in `LightBlue` or `whitepawn`.
 * @param {string} name
 */
function colourIn(name) {
  const words = name.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const known = [...COLOURS, ...SYNONYMS.keys()];
  const found = words.flatMap((word) => known.find((it) => word.startsWith(it)) ?? []).at(-1);
  return found && (SYNONYMS.get(found) ?? found);
}
