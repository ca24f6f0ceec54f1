// Where the pieces stand, and the rules of sliding.

import { isOnBoard, placeOf } from "./grid.js";

export const EMPTY = -1;
export const WALL = -2;

export class Position {
  #grid;
  #isStale = true;
  #kinds;
  #offsets;
  #wanted;

  constructor(puzzle) {
    const { height, width, kinds, pieces, goal } = puzzle;
    this.puzzle = puzzle;
    /** Whoever changes these calls `changed()`. */
    this.places = Uint16Array.from(pieces, (piece) => placeOf(puzzle, piece));
    this.#grid = new Int32Array(height * width);
    this.#kinds = Int32Array.from(pieces, (piece) => piece.kind);
    this.#offsets = kinds.map(({ cells }) => Int32Array.from(cells, ([r, c]) => r * width + c));
    this.#wanted = new Int32Array(height * width).fill(EMPTY);
    for (const target of goal) this.#wanted[placeOf(puzzle, target)] = target.kind;
  }

  changed() {
    this.#isStale = true;
  }

  /** For each cell, the piece that covers it, or EMPTY, or WALL. */
  get grid() {
    const { places, puzzle } = this;
    const grid = this.#grid;
    if (!this.#isStale) return grid;
    grid.fill(EMPTY);
    for (const [row, col] of puzzle.walls) grid[row * puzzle.width + col] = WALL;
    for (let piece = 0; piece < places.length; piece++) {
      const offsets = this.#offsets[this.#kinds[piece]];
      for (let at = 0; at < offsets.length; at++) grid[places[piece] + offsets[at]] = piece;
    }
    this.#isStale = false;
    return grid;
  }

  kindOf(piece) {
    return this.puzzle.kinds[this.#kinds[piece]];
  }

  /** What covers a cell. Beyond the board, all is WALL. */
  at({ row, col }) {
    return isOnBoard(this.puzzle, row, col) ? this.grid[row * this.puzzle.width + col] : WALL;
  }

  /** Could the piece stand here, with the others where they are? */
  fits(piece, { row, col }) {
    return this.kindOf(piece).cells.every(([down, across]) => {
      const found = this.at({ row: row + down, col: col + across });
      return found === EMPTY || found === piece;
    });
  }

  /** May the piece slide along this axis, "row" (up and down) or "col"? */
  slides(piece, axis) {
    return this.kindOf(piece).slides[axis];
  }

  /** The point one cell on in a direction, or null if the piece cannot step there. */
  step(piece, from, direction) {
    const to = { row: from.row + direction.row, col: from.col + direction.col };
    return this.slides(piece, direction.row ? "row" : "col") && this.fits(piece, to) ? to : null;
  }

  /** How many of the goal's pieces are in place. */
  get goalsMet() {
    let count = 0;
    for (let piece = 0; piece < this.places.length; piece++) {
      if (this.#wanted[this.places[piece]] === this.#kinds[piece]) count++;
    }
    return count;
  }

  get isSolved() {
    const { goal, pieces, partial } = this.puzzle;
    return (partial || goal.length === pieces.length) && this.goalsMet === goal.length;
  }
}
