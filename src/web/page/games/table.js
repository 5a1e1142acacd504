// Shows a match, and passes on the moves that the user makes.

import { andMore, find, html, refill, say, svg } from "../dom.js";
import { counted } from "../words.js";
import { Grid } from "./grid.js";
import { piece } from "./pieces.js";
import { Pointing } from "./pointing.js";
/** @import { Match } from "./match.js" */

const MOST_LISTED = 400;
const FULL_SCORE = 100;

export class Table {
  #match;
  #grid = new Grid((square) => this.#point(square));
  /** @type {Pointing | null} */
  #pointing = null;
  /** @type {unknown[]} The position and the hint. A move that is begun does not outlast either. */
  #drawn = [];

  /** @param {Match} match */
  constructor(match) {
    this.#match = match;
    find("#grid", SVGSVGElement).addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.#pointing = null;
      this.draw();
    });
  }

  draw() {
    const { game, before, hint, isOpen } = this.#match;
    if (game !== this.#drawn[0] || hint !== this.#drawn[1] || !isOpen) this.#pointing = null;
    this.#drawn = [game, hint];
    if (game && isOpen) this.#pointing ??= new Pointing(game);
    const pieces = (/** @type {Game | null} */ it) =>
      it?.picture?.squares.map((square) => square?.piece?.name) ?? [];
    const [now, then] = [pieces(game), pieces(before)];
    this.#grid.draw(game, {
      chosen: this.#pointing?.path ?? [],
      offered: this.#pointing?.offered() ?? [],
      winning: game?.line ?? [],
      changed:
        now.length === then.length ? [...now.keys()].filter((place) => now[place] !== then[place]) : [],
      hinted: game?.moves.find(({ name }) => name === hint?.move)?.squares ?? [],
    });
    say(find("#game-status", HTMLElement), ...this.#status());
    const listed = this.#pointing?.buttons() ?? [];
    const button = (/** @type {string} */ name) =>
      html("button", { click: () => this.#match.play(name) }, name);
    const more = andMore("span", listed.length - MOST_LISTED);
    refill(find("#moves", HTMLElement), [...listed.slice(0, MOST_LISTED).map(button), more]);
    const remarks = game?.remarks.slice(0, MOST_LISTED).map((text) => html("li", {}, text));
    refill(find("#remarks", HTMLElement), remarks ?? []);
    refill(find("#legend", HTMLElement), game ? legend(game) : []);
    const record = find("#record", HTMLElement);
    const moves = game?.record.map(({ player, name }) =>
      html("li", {}, html("b", {}, game.players[player].name), ` ${name}`),
    );
    refill(record, moves ?? []);
    record.scrollTop = record.scrollHeight;
  }

  /** @returns {[string, Parameters<typeof say>[2]]} */
  #status() {
    const { game, error, hint, isThinking, story, obstacle } = this.#match;
    if (error || !game) return [error, "error"];
    if (obstacle && !isThinking && !hint && !this.#pointing?.path.length) {
      const share = `${game.record.length} of the ${counted(story.length, "move")}`;
      return [`These rules allow only ${share} played, since ${obstacle}. The rest are kept.`, "warning"];
    }
    if (game.turn === null)
      return [game.result ?? "The game is over.", this.#hasPersonWon(game) ? "good" : "note"];
    const turn = game.players.length > 1 ? `${game.players[game.turn].name} to move.` : "Your move.";
    if (isThinking) return [`${turn} The computer is thinking…`, "busy"];
    const advice = hint && `Hint: ${hint.move}${hint.reason ? `, as ${hint.reason}` : ""}.`;
    const prompt = this.#pointing?.path.length && this.#pointing.prompt();
    if (advice || prompt) return [[turn, advice, prompt].filter(Boolean).join(" "), "plain"];
    return game.refusal ? [`Refused: ${game.refusal}. ${turn}`, "error"] : [turn, "plain"];
  }

  /** @param {Game} game */
  #hasPersonWon({ scores }) {
    const isBest = (/** @type {number} */ score, /** @type {number} */ player) =>
      scores?.length === 1
        ? score === FULL_SCORE
        : scores?.every((other, index) => index === player || other < score);
    return scores?.some((score, player) => !this.#match.isComputer(player) && isBest(score, player));
  }

  /** @param {number} square */
  #point(square) {
    if (!this.#match.isOpen || !this.#pointing) return;
    const { move, noMove } = this.#pointing.point(square);
    if (move) this.#match.play(move);
    else if (noMove) this.#match.explain(noMove);
    else this.draw();
  }
}

/** @param {Game} game */
function legend({ picture, players }) {
  const pieces = picture?.squares.flatMap((square) => square?.piece ?? []) ?? [];
  const kinds = new Map(pieces.map((it) => [it.name, it]));
  const sorted = [...kinds.values()].sort((one, other) => one.name.localeCompare(other.name));
  return sorted.map((it) => {
    const shape = piece(it, players, kinds.size <= 2);
    return html("li", {}, svg("svg", { viewBox: "0 0 1 1", "aria-hidden": "true" }, shape), it.name);
  });
}
