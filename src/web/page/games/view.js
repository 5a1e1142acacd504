// The Games view: which game is played, and by whom.

import { clamp } from "../cells.js";
import { find, html, onClick, say } from "../dom.js";
import { Chooser } from "../files/chooser.js";
import { isGame, stem } from "../files/names.js";
import { TextPane } from "../files/pane.js";
import { recall, remember } from "../files/storage.js";
import { Match } from "./match.js";
import { Table } from "./table.js";
/** @import { Shelf } from "../files/shelf.js" */

const GOMOKU = "Gomoku";

export class GamesView {
  #shelf;
  #chooser;
  #pane;
  #root = find("#games-view", HTMLElement);
  #match = new Match(() => this.#draw());
  #table = new Table(this.#match);
  #variant = find("#variant", HTMLSelectElement);
  #size = find("#gomoku-size", HTMLInputElement);
  #exact = find("#gomoku-exact", HTMLInputElement);
  #seconds = find("#think-seconds", HTMLSelectElement);
  #undo = onClick("#game-undo", () => this.#match.undo());
  #reset = onClick("#game-reset", () => this.#match.reset());
  #hint = onClick("#game-hint", () => this.#match.advise());
  /** @type {Source | null} */
  #source = null;
  /** The players and the variants that the form was built for. */
  #form = "";

  /** @param {Shelf} shelf */
  constructor(shelf) {
    this.#shelf = shelf;
    this.#chooser = new Chooser(
      find(".chooser", HTMLElement, this.#root),
      shelf,
      isGame,
      (name) => this.#show(name),
      [GOMOKU],
    );
    this.#pane = new TextPane(this.#root, shelf);
    this.#variant.addEventListener("change", () => this.#start({ variant: this.#variant.value, past: [] }));
    this.#exact.addEventListener("change", () => this.#start({ exact: this.#exact.checked, past: [] }));
    this.#size.addEventListener("change", () => {
      this.#start({
        size: clamp(Math.round(Number(this.#size.value)), Number(this.#size.min), Number(this.#size.max)),
        past: [],
      });
    });
    this.#seconds.addEventListener("change", () =>
      this.#store({ seconds: (this.#match.seconds = Number(this.#seconds.value)) }),
    );
    shelf.onChange(
      (name) =>
        shelf.has(this.file) && shelf.mayAffect(name, shelf.source(this.file)) && this.#start({}, true),
    );
  }

  get file() {
    return this.#chooser.name;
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
    this.#start({});
  }

  /** @param {Partial<ReturnType<typeof settingsOf>>} change */
  #store(change) {
    const settings = { ...settingsOf(this.#shelf.key(this.file)), ...change };
    remember(`match:${this.#shelf.key(this.file)}`, settings);
    return settings;
  }

  /** @param {Partial<ReturnType<typeof settingsOf>>} change */
  #start(change, isRevision = false) {
    const [file, { past, computers, seconds, variant, size, exact }] = [
      this.#chooser.name,
      this.#store(change),
    ];
    this.#size.valueAsNumber = size;
    this.#exact.checked = exact;
    this.#seconds.value = String(seconds);
    this.#match.computers = computers;
    this.#match.seconds = seconds;
    this.#form = "";
    // A variant that the text has lost could never be left again.
    const isNamed = variant && this.#shelf.text(file).includes(variant);
    this.#source =
      file === GOMOKU ? null : { ...this.#shelf.source(file), variant: isNamed ? variant : undefined };
    this.#match.open(this.#source ? { source: this.#source } : { gomoku: { size, exact } }, past, isRevision);
  }

  #draw() {
    const { game, isOpen, undoPlace } = this.#match;
    find("#game-title", HTMLElement).textContent = game?.title ?? stem(this.#chooser.name);
    say(find("#game-warnings", HTMLElement), game?.warnings.join("\n") ?? "", "warning");
    [this.#undo.ariaDisabled, this.#reset.ariaDisabled, this.#hint.ariaDisabled] = [
      undoPlace < 0,
      !game?.record.length,
      !isOpen,
    ].map(String);
    this.#table.draw();
    this.#drawForm();
    this.#store({ past: this.#match.story });
  }

  #drawForm() {
    const { players = [], variants = [], scores = null, turn = null } = this.#match.game ?? {};
    const seats = find("#seats", HTMLElement);
    // Built once for a game, since a list that is open would close.
    if (this.#form !== JSON.stringify([players, variants])) {
      this.#form = JSON.stringify([players, variants]);
      seats.replaceChildren(...players.map((player, index) => this.#seat(player, index)));
      this.#variant.replaceChildren(...variants.map((title) => html("option", { value: title }, title)));
      this.#variant.value = this.#source?.variant ?? variants[0];
      find("#variants", HTMLElement).hidden = variants.length < 2;
    }
    seats.querySelectorAll("output").forEach((output, player) => {
      output.textContent = scores ? `scores ${scores[player]}` : player === turn ? "to move" : "";
    });
  }

  /**
   * @param {Game["players"][number]} player
   * @param {number} index
   */
  #seat({ name, random }, index) {
    const change = () => {
      if (!this.#match.game) return;
      const computers = this.#match.game.players.map((_, player) =>
        player === index ? choice.selectedIndex === 1 : this.#match.isComputer(player),
      );
      this.#match.computers = this.#store({ computers }).computers;
      this.#match.resume();
    };
    const kinds = random ? ["Chance"] : ["Person", "Computer"];
    const choice = html(
      "select",
      { change, "aria-label": `Who plays ${name}` },
      ...kinds.map((kind) => html("option", {}, kind)),
    );
    if (!random) choice.selectedIndex = Number(this.#match.isComputer(index));
    return html("li", {}, html("b", {}, name), choice, html("output"));
  }
}

/** @param {string} file */
function settingsOf(file) {
  const [past, computers] = /** @type {[string[], boolean[]]} */ ([[], []]);
  return recall(`match:${file}`, { past, computers, seconds: 1, variant: "", size: 15, exact: false });
}
