// A game in progress: its moves so far, and the computer's turns.

import { ask } from "../api.js";
import { Latest } from "../jobs.js";

/** @typedef {(signal: AbortSignal) => Promise<GameRules>} FindRules */

export class Match {
  /** @type {Game | null} */
  game = null;
  /** @type {Game | null} The position before the latest move. */
  before = null;
  /** @type {boolean[]} By player: whether the computer moves. Unless it is said, it does for all but the first. */
  computers = [];
  seconds = 1;
  /** @type {string[]} The moves that were played, even if the rules as they are now allow none of them. */
  story = [];
  /** Why the board shows only the start of the story. Empty if it shows all. */
  obstacle = "";
  /** @type {{ move: string, reason: string | null } | null} */
  hint = null;
  isThinking = false;
  error = "";
  /** @type {FindRules | null} */
  #findRules = null;
  /** @type {GameRules | null} */
  #rules = null;
  /** Whether the board is of the story under the present rules. It is not while these cannot be read. */
  #isCurrent = false;
  #isAsking = false;
  #job = new Latest();
  #onChange;
  #onStory;

  /**
   * @param {() => void} onChange
   * @param {() => void} onStory A move has been made or taken back.
   */
  constructor(onChange, onStory) {
    this.#onChange = onChange;
    this.#onStory = onStory;
  }

  /** Whether the user may move. */
  get isOpen() {
    return this.#isIdle && this.#mover === "person";
  }

  /** Whether it is the computer's turn, and it moves only when it is told to. */
  get isWaiting() {
    return this.#isIdle && this.#mover === "computer" && !this.isThinking;
  }

  /** The number of moves before the user's latest, or -1. */
  get undoPlace() {
    return this.game?.record.findLastIndex(({ player }) => !this.isComputer(player)) ?? -1;
  }

  get #isIdle() {
    return this.#isCurrent && !this.#isAsking;
  }

  get #mover() {
    const turn = this.game?.turn ?? null;
    return turn === null ? null : this.isComputer(turn) ? "computer" : "person";
  }

  /** @param {number} player */
  isComputer(player) {
    const players = this.game?.players ?? [];
    const first = players.findIndex(({ random }) => !random);
    return players[player].random || (this.computers[player] ?? player !== first);
  }

  /** Until the next `open` has its answer, there is no board. */
  close() {
    this.game = this.before = null;
  }

  /**
   * If the rules cannot be read, the board stays.
   * @param {FindRules} findRules
   * @param {string[]} story
   * @param {boolean} waits The computer does not add to the story by itself.
   */
  open(findRules, story, waits) {
    this.#findRules = findRules;
    this.#rules = null;
    this.#retell(story, waits);
  }

  /** @param {string} attempt One of the game's moves. */
  play(attempt) {
    if (this.isOpen) this.#run((signal) => this.#advance(attempt, signal));
  }

  /** @param {string} squares They make no move. The game's `refusal` is to say why. */
  explain(squares) {
    if (this.isOpen) this.#run((signal) => this.#show({ past: this.#past(), why_not: squares }, signal));
  }

  undo() {
    if (this.undoPlace < 0) return;
    this.#retell(this.#past().slice(0, this.undoPlace), false);
    this.#onStory();
  }

  /** Lets the computer move, if it is its turn. */
  proceed() {
    if (this.#isIdle) this.#run();
  }

  /** @param {boolean[]} computers */
  seat(computers) {
    this.computers = computers;
    if (this.obstacle) this.#onChange();
    else this.proceed();
  }

  advise() {
    if (!this.isOpen) return;
    this.#run(async (signal) => {
      this.#beginThinking();
      this.hint = await this.#think(signal);
      this.isThinking = false;
    });
  }

  #past() {
    return this.game?.record.map(({ name }) => name) ?? [];
  }

  /**
   * @param {string[]} story
   * @param {boolean} waits
   */
  #retell(story, waits) {
    this.story = story;
    this.#isCurrent = false;
    const show = async (/** @type {AbortSignal} */ signal) => {
      const game = await this.#show({ past: story, partly: true }, signal);
      this.before = null;
      this.obstacle = game.refusal ?? "";
      this.#isCurrent = true;
    };
    this.#run(show, () => waits || Boolean(this.obstacle));
  }

  /**
   * Does something, and then plays the computer's turns.
   * @param {(signal: AbortSignal) => Promise<unknown>} [first]
   */
  #run(first, waits = () => false) {
    // A mistake in the rules stands until they have been read again.
    if (this.#isCurrent) this.error = "";
    this.isThinking = false;
    this.hint = null;
    const job = async (/** @type {AbortSignal} */ signal) => {
      await first?.(signal);
      while (this.game && this.#mover === "computer" && !waits()) {
        this.#beginThinking();
        // A choice of one needs no thought.
        const [only, other] = this.game.moves;
        await this.#advance(other ? (await this.#think(signal)).move : only.name, signal);
      }
      this.#onChange();
    };
    this.#job.run(job, (message) => {
      this.error = message;
      this.isThinking = false;
      this.#isAsking = false;
      this.#onChange();
    });
  }

  /**
   * @param {string} attempt
   * @param {AbortSignal} signal
   */
  async #advance(attempt, signal) {
    const before = this.game;
    const { refusal } = await this.#show({ past: this.#past(), attempt }, signal);
    if (refusal) throw new Error(refusal);
    this.before = before;
    this.story = this.#past();
    this.obstacle = "";
    this.#onStory();
  }

  /**
   * @param {GameQuestion} question
   * @param {AbortSignal} signal
   */
  async #show(question, signal) {
    this.#isAsking = true;
    this.game = await ask("game", { ...(await this.#presentRules(signal)), ...question }, signal);
    this.#isAsking = false;
    this.isThinking = false;
    this.error = "";
    return this.game;
  }

  #beginThinking() {
    this.isThinking = true;
    this.#onChange();
  }

  /** @param {AbortSignal} signal */
  async #think(signal) {
    const rules = await this.#presentRules(signal);
    return ask("think", { ...rules, past: this.#past(), seconds: this.seconds }, signal);
  }

  /** @param {AbortSignal} signal */
  async #presentRules(signal) {
    if (!this.#findRules) throw new Error("No game is open.");
    const rules = this.#rules ?? (await this.#findRules(signal));
    signal.throwIfAborted();
    this.#rules = rules;
    return rules;
  }
}
