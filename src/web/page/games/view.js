// The Games view: which game is played, and by whom.

import { clamp } from "../cells.js";
import { find, html, onClick, refill, say } from "../dom.js";
import { Chooser } from "../files/chooser.js";
import { isGame, stem } from "../files/names.js";
import { TextPane } from "../files/pane.js";
import { recall, remember, watch } from "../files/storage.js";
import { counted } from "../words.js";
import { Match } from "./match.js";
import { SavedMatches, isSameMatch, played } from "./saved.js";
import { Table } from "./table.js";
import { Variants } from "./variants.js";
/** @import { Shelf } from "../files/shelf.js" */
/** @import { Played, Setup } from "./saved.js" */

const GOMOKU = "Gomoku";

export class GamesView {
  #shelf;
  #chooser;
  #pane;
  #root = find("#games-view", HTMLElement);
  #match = new Match(
    () => this.#draw(),
    () => this.#record(),
  );
  #table = new Table(this.#match);
  #variants = new Variants(
    (variant) => this.#setUp({ variant }),
    (old, title) => this.#renameVariant(old, title),
  );
  #size = find("#gomoku-size", HTMLInputElement);
  #exact = find("#gomoku-exact", HTMLInputElement);
  #seconds = find("#think-seconds", HTMLSelectElement);
  #undo = onClick("#game-undo", () => this.#takeBack());
  #reset = onClick("#game-reset", () => this.#restart());
  #hint = onClick("#game-hint", () => this.#match.advise());
  #proceed = onClick("#game-proceed", () => this.#match.proceed());
  /** @type {Played | null} The match on the board, as this tab has read or stored it. */
  #shown = null;
  /** @type {Played | null} What Undo brings back once there is no move to take back. */
  #abandoned = null;
  /** What the seats were built for. */
  #seating = "";

  /** @param {Shelf} shelf */
  constructor(shelf) {
    this.#shelf = shelf;
    this.#chooser = new Chooser(this.#root, shelf, isGame, (name) => this.#show(name), [GOMOKU]);
    this.#pane = new TextPane(this.#root, shelf);
    this.#exact.addEventListener("change", () => this.#setUp({ exact: this.#exact.checked }));
    this.#size.addEventListener("change", () => {
      const { value, min, max } = this.#size;
      this.#setUp({ size: clamp(Math.round(Number(value)), Number(min), Number(max)) });
    });
    this.#seconds.addEventListener("change", () => {
      this.#match.seconds = Number(this.#seconds.value);
      this.#saved.change({ seconds: this.#match.seconds });
    });
    shelf.onChange((name) => {
      // Under rules that are half typed, the computer would add moves that the finished ones do not allow.
      if (shelf.has(this.file) && shelf.mayAffect(name, shelf.source(this.file)))
        this.#load(this.#match.story.length > 0);
    });
    watch("match", () => this.#followOtherTab());
  }

  get file() {
    return this.#chooser.name;
  }

  get #saved() {
    return new SavedMatches(`match:${this.#shelf.key(this.file)}`);
  }

  /** @param {string} [name] */
  open(name = recall("games", { file: "" }).file) {
    this.#chooser.choose(name);
  }

  /** @param {string} file */
  #show(file) {
    remember("games", { file });
    find(".edit", HTMLElement, this.#root).hidden = file === GOMOKU;
    if (file === GOMOKU) this.#pane.toggle(false);
    find("#gomoku", HTMLElement).hidden = file !== GOMOKU;
    this.#pane.editor.open(file);
    this.#abandoned = null;
    this.#variants.forget();
    this.#match.close();
    this.#load();
  }

  /** @param {boolean} waits The computer does not move by itself. */
  #load(waits = false) {
    const { file } = this;
    this.#shown = played(this.#saved.value);
    const { past, variant, size, exact } = this.#shown;
    this.#size.valueAsNumber = size;
    this.#exact.checked = exact;
    this.#loadPlayers();
    const findRules = async (/** @type {AbortSignal} */ signal) =>
      file === GOMOKU
        ? { gomoku: { size, exact } }
        : { source: await this.#variants.locate(this.#shelf.source(file), variant, signal) };
    this.#match.open(findRules, past, waits);
  }

  #loadPlayers() {
    const { computers, seconds } = this.#saved.value;
    this.#seconds.value = String(seconds);
    this.#match.computers = computers;
    this.#match.seconds = seconds;
  }

  #record() {
    if (!this.#shown) return;
    this.#shown = { ...this.#shown, past: this.#match.story, variant: this.#variants.title };
    this.#saved.change(this.#shown);
  }

  /** The tab in which the user plays also makes the computer's moves. */
  #followOtherTab() {
    if (!this.#shown) return;
    if (isSameMatch(this.#shown, this.#saved.value)) {
      this.#loadPlayers();
      this.#draw();
    } else {
      this.#saved.keep(this.#shown);
      this.#load(true);
    }
  }

  /** @param {Partial<Setup>} change */
  #setUp(change) {
    this.#abandon();
    this.#saved.setUp(change);
    this.#load();
  }

  #restart() {
    this.#abandon();
    this.#saved.change({ past: [] });
    this.#load();
  }

  #abandon() {
    if (this.#shown?.past.length) this.#abandoned = this.#shown;
  }

  #takeBack() {
    if (this.#match.undoPlace >= 0) this.#match.undo();
    else if (this.#abandoned) this.#bringBack(this.#abandoned);
  }

  /** @param {Played} match */
  #bringBack(match) {
    this.#abandoned = null;
    this.#saved.change(played(match));
    this.#load();
  }

  /**
   * @param {string} old
   * @param {string} variant
   */
  #renameVariant(old, variant) {
    this.#saved.renameVariant(old, variant);
    this.#shown = played(this.#saved.value);
  }

  #draw() {
    const { game, story, isOpen, isWaiting, undoPlace } = this.#match;
    this.#variants.draw(game);
    find("#game-title", HTMLElement).textContent = game?.title ?? stem(this.file);
    const { missing } = this.#variants;
    const warnings = missing ? [`The rules have no variant "${missing}", so this is their first game.`] : [];
    say(find("#game-warnings", HTMLElement), [...warnings, ...(game?.warnings ?? [])].join("\n"), "warning");
    this.#undo.ariaDisabled = String(undoPlace < 0 && !this.#abandoned);
    this.#reset.ariaDisabled = String(!story.length);
    this.#hint.ariaDisabled = String(!isOpen);
    this.#proceed.hidden = !isWaiting;
    this.#table.draw();
    this.#drawSeats();
    this.#drawEarlier();
  }

  #drawEarlier() {
    const buttons = this.#saved.value.earlier.map(({ past, variant, size, exact }, index) => {
      const setup = this.file === GOMOKU ? [`${size} × ${size}`, exact && "exactly five"] : [variant];
      const parts = [...setup, counted(past.length, "move"), `last ${past.at(-1)}`];
      const click = () => this.#bringBack(this.#saved.value.earlier[index]);
      return html("button", { click }, parts.filter(Boolean).join(", "));
    });
    refill(find("#earlier .row", HTMLElement), buttons);
    find("#earlier", HTMLElement).hidden = !buttons.length;
  }

  #drawSeats() {
    const { players = [], scores = null, turn = null } = this.#match.game ?? {};
    const seats = find("#seats", HTMLElement);
    // Built once for a game, since a list that is open would close.
    if (this.#seating !== JSON.stringify(players)) {
      this.#seating = JSON.stringify(players);
      seats.replaceChildren(...players.map((player) => this.#seat(player)));
    }
    seats.querySelectorAll("select").forEach((choice, player) => {
      const kind = Number(this.#match.isComputer(player) && !players[player].random);
      if (choice.selectedIndex !== kind) choice.selectedIndex = kind;
    });
    seats.querySelectorAll("output").forEach((output, player) => {
      output.textContent = scores ? `scores ${scores[player]}` : player === turn ? "to move" : "";
    });
  }

  /** @param {Game["players"][number]} player */
  #seat({ name, random }) {
    const kinds = random ? ["Chance"] : ["Person", "Computer"];
    const choice = html("select", { change: () => this.#changeSeats(), "aria-label": `Who plays ${name}` });
    choice.append(...kinds.map((kind) => html("option", {}, kind)));
    return html("li", {}, html("b", {}, name), choice, html("output"));
  }

  #changeSeats() {
    const choices = [...find("#seats", HTMLElement).querySelectorAll("select")];
    const computers = choices.map(({ value }) => value !== "Person");
    this.#saved.change({ computers });
    this.#match.seat(computers);
  }
}
