// Turns the squares that the user points at in one position into one of the moves that the server offers.

export class Pointing {
  /** @type {number[]} The squares of a move that is begun. */
  path = [];
  #game;
  /** @type {Move[]} A move whose origin may be left out is here twice: without it, and with it. */
  #gestures;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.#gestures = game.moves.flatMap((move) =>
      move.origin === null ? [move] : [move, { ...move, squares: [move.origin, ...move.squares] }],
    );
  }

  /**
   * Gives the move that the square completes, or the names of squares that make none. Otherwise the path changes.
   * @param {number} square
   * @returns {{ move?: string, noMove?: string }}
   */
  point(square) {
    const longer = [...this.path, square];
    const [first, second] = this.#fitting(longer);
    if (first && !second && !first.rest.length) return { move: first.name };
    if (first) this.path = longer;
    else if (square === this.path.at(-1)) this.path = [];
    else if (this.#beginsAnew(square)) this.path = [square];
    else return { noMove: longer.map((place) => this.#game.picture?.squares[place]?.name).join(" ") };
    return {};
  }

  /** The squares that the path can go on to. A piece that is jumped over is not among them. */
  offered() {
    const isFree = (/** @type {number} */ square) => !this.#piece(square);
    const fitting = this.path.length ? this.#fitting(this.path) : [];
    return fitting.flatMap(({ rest }) => [...rest.filter(isFree), ...rest.slice(-1)]);
  }

  /** The moves that no click can make, or tell apart. */
  buttons() {
    if (!this.path.length) return this.#game.moves.filter(({ button }) => button).map(({ name }) => name);
    return this.#fitting(this.path).flatMap(({ name, rest }) => (rest.length ? [] : [name]));
  }

  /** What to do next, once a move is begun. */
  prompt() {
    if (this.offered().length) return "Choose the next square.";
    if (this.buttons().length) return "Choose one of these:";
    const square = this.#game.picture?.squares[this.path[0]];
    return `The ${square?.piece?.name} on ${square?.name} has no move.`;
  }

  /**
   * A piece that cannot move is chosen too, so that the next click is not taken for a move of its own.
   * @param {number} square
   */
  #beginsAnew(square) {
    const piece = this.#piece(square);
    if (this.#fitting([square]).length) return Boolean(piece) || !this.#piece(this.path[0]);
    const isOwn = piece && (piece.owner ?? this.#game.turn) === this.#game.turn;
    return isOwn && this.#gestures.some(({ squares }) => squares.length > 1);
  }

  /**
   * The moves that begin so, each with the squares that it still lacks. If there are none, squares on the way may
   * have been left out.
   * @param {number[]} path
   */
  #fitting(path) {
    const width = this.#game.picture?.columns.length ?? 1;
    const begins = (/** @type {Move} */ { squares, column }) =>
      path.every((square, index) =>
        column ? square % width === squares[index] % width : square === squares[index],
      );
    const begun = this.#gestures.filter(begins);
    if (begun.length) return begun.map(({ name, squares }) => ({ name, rest: squares.slice(path.length) }));
    // A second click on a square puts the piece down, and does not send it round in a circle.
    if (path.at(-1) === path.at(-2)) return [];
    return this.#gestures.flatMap(({ name, squares }) => {
      const rest = restAfter(squares, path);
      return rest ? [{ name, rest }] : [];
    });
  }

  /** @param {number} square */
  #piece(square) {
    return this.#game.picture?.squares[square]?.piece;
  }
}

/**
 * Null unless the squares start where the path does, and pass through its others in order.
 * @param {number[]} squares
 * @param {number[]} path
 */
function restAfter(squares, path) {
  if (squares[0] !== path[0]) return null;
  let reached = 0;
  for (const square of path) {
    reached = squares.indexOf(square, reached) + 1;
    if (!reached) return null;
  }
  return squares.slice(reached);
}
