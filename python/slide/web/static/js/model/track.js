// Every step of a game, played or solved, and a cursor that can go anywhere among millions.

import { DIRECTIONS, directionOf, pointOf } from "./grid.js";
import { Position } from "./position.js";

// A step's code is its direction, with these flags.
const DIRECTION = 3;
const OPENS_TURN = 4;
const BY_SOLVER = 8;
const BY_HINT = 16;
const CHECKPOINT_STEPS = 2 ** 16;

export class Track {
  length = 0;
  cursor = 0;
  /** What the steps before the cursor come to. The solver made `bySolver`, and hints `byHint`. */
  counts = { steps: 0, straight: 0, moves: 0, bySolver: 0, byHint: 0 };
  /** Changes whenever the steps do. */
  revision = 0;
  #pieces = new Uint16Array(256);
  #codes = new Uint8Array(256);
  #shifts;
  #checkpoints;

  /** `saved` is what `steps()` once gave. */
  constructor(puzzle, saved = null) {
    this.position = new Position(puzzle);
    this.#shifts = Int32Array.from(DIRECTIONS, ({ row, col }) => row * puzzle.width + col);
    this.#checkpoints = [this.#checkpoint()];
    if (saved) {
      ({ pieces: this.#pieces, codes: this.#codes, revision: this.revision } = saved);
      this.length = saved.codes.length;
    }
  }

  /** A track of its own for the solver's slides from a position. */
  static ahead({ puzzle, places }, slides) {
    const pieces = puzzle.pieces.map((it, piece) => ({ ...it, ...pointOf(puzzle, places[piece]) }));
    const track = new Track({ ...puzzle, pieces });
    track.addSlides(slides);
    return track;
  }

  steps() {
    const [pieces, codes] = [this.#pieces, this.#codes].map((all) => all.slice(0, this.length));
    return { pieces, codes, revision: this.revision };
  }

  /** Drops the steps from `length` on, which must not lie before the cursor. */
  cut(length) {
    this.length = length;
    this.#checkpoints.splice(Math.floor(length / CHECKPOINT_STEPS) + 1);
    this.revision = Math.random();
  }

  /** Puts one piece's path after the cursor, in place of what was there. Tiles `pushed` go first. */
  addPath(piece, path, pushed = []) {
    this.cut(this.cursor);
    for (const tile of pushed) this.#push(tile, directionOf(this.position.puzzle, ...path));
    for (let at = 1; at < path.length; at++) {
      const direction = directionOf(this.position.puzzle, path[at - 1], path[at]);
      this.#push(piece, direction);
    }
    this.#codes[this.cursor] |= OPENS_TURN;
  }

  /** The same for the solver's slides, which are four bytes each: row, col, to_row, to_col. */
  addSlides(slides) {
    this.cut(this.cursor);
    const { puzzle, places } = this.position;
    const standing = new Uint16Array(puzzle.height * puzzle.width);
    places.forEach((place, piece) => (standing[place] = piece));
    let last = -1;
    for (let at = 0; at < slides.length; at += 4) {
      const from = slides[at] * puzzle.width + slides[at + 1];
      const to = slides[at + 2] * puzzle.width + slides[at + 3];
      const direction = directionOf(puzzle, from, to);
      const piece = (standing[to] = standing[from]);
      for (let left = (to - from) / this.#shifts[direction]; left > 0; left--) {
        this.#push(piece, direction | BY_SOLVER | (piece === last ? 0 : OPENS_TURN));
        last = piece;
      }
    }
  }

  /** Counts the steps from the cursor to `end` as the player's or a hint's, whoever laid them. */
  claim(end, isByHint) {
    for (let step = this.cursor; step < end; step++) {
      const code = (this.#codes[step] & ~(BY_SOLVER | BY_HINT)) | (isByHint ? BY_HINT : 0);
      if (code !== this.#codes[step]) this.revision = Math.random();
      this.#codes[step] = code;
    }
    this.#checkpoints.splice(Math.floor(this.cursor / CHECKPOINT_STEPS) + 1);
  }

  /** The steps after the cursor, as slides. */
  slidesAhead() {
    const { puzzle } = this.position;
    const [places, slides] = [this.position.places.slice(), []];
    const point = (piece) => Object.values(pointOf(puzzle, places[piece]));
    for (let step = this.cursor; step < this.length; step++) {
      const piece = this.#pieces[step];
      if (step === this.cursor || this.begins(step, "straight")) slides.push(...point(piece), 0, 0);
      places[piece] += this.#shifts[this.#codes[step] & DIRECTION];
      slides.splice(-2, 2, ...point(piece));
    }
    return Uint8Array.from(slides);
  }

  /** The steps before the cursor, undone, the latest first: a `[from, to]` of places for each. */
  *stepsBack() {
    const places = this.position.places.slice();
    for (let step = this.cursor - 1; step >= 0; step--) {
      const piece = this.#pieces[step];
      yield [places[piece], (places[piece] -= this.#shifts[this.#codes[step] & DIRECTION])];
    }
  }

  seek(target) {
    const known = Math.min(Math.floor(target / CHECKPOINT_STEPS), this.#checkpoints.length - 1);
    if (target < this.cursor || known * CHECKPOINT_STEPS > this.cursor) {
      const { places, counts } = this.#checkpoints[known];
      this.position.places.set(places);
      this.counts = counts;
      this.cursor = counts.steps;
    }
    while (this.cursor < target) {
      const unknown = this.#checkpoints.length * CHECKPOINT_STEPS;
      this.#advance(Math.min(target, unknown));
      if (this.cursor === unknown) this.#checkpoints.push(this.#checkpoint());
    }
    this.position.changed();
  }

  /** Does this step begin one of a metric's units, or one of the "turns" that Undo takes back? */
  begins(step, unit) {
    if (step === 0 || step >= this.length || unit === "steps") return true;
    if (unit === "turns") return Boolean(this.#codes[step] & OPENS_TURN);
    if (this.#pieces[step] !== this.#pieces[step - 1]) return true;
    return unit === "straight" && Boolean((this.#codes[step] ^ this.#codes[step - 1]) & DIRECTION);
  }

  /** Where the next unit begins, looking forward (1) or back (-1) from the cursor. */
  boundary(unit, sense) {
    let step = Math.max(0, Math.min(this.cursor + sense, this.length));
    while (!this.begins(step, unit)) step += sense;
    return step;
  }

  /** The `piece` and `path` that lead from the cursor to `target`, if one piece moves or pushes. */
  runTo(target) {
    if (target === this.cursor) return null;
    const sense = Math.sign(target - this.cursor);
    const first = sense > 0 ? this.cursor : this.cursor - 1;
    const piece = this.#pieces[first];
    const path = [this.position.places[piece]];
    for (let step = first; path.length <= Math.abs(target - this.cursor); step += sense) {
      if (this.#pieces[step] !== piece) return this.#pushTo(target, first, sense);
      path.push(path.at(-1) + sense * this.#shifts[this.#codes[step] & DIRECTION]);
    }
    return { piece, path };
  }

  /** The same with the tiles `pushed`, if each of the steps takes another tile the same way. */
  #pushTo(target, first, sense) {
    const { puzzle, places } = this.position;
    if (!puzzle.tiles) return null;
    const direction = this.#codes[first] & DIRECTION;
    const tiles = new Set();
    for (let step = first; tiles.size < Math.abs(target - this.cursor); step += sense) {
      if (tiles.has(this.#pieces[step]) || (this.#codes[step] & DIRECTION) !== direction) return null;
      tiles.add(this.#pieces[step]);
    }
    const pushed = [...tiles];
    const piece = pushed.pop();
    return { piece, pushed, path: [places[piece], places[piece] + sense * this.#shifts[direction]] };
  }

  #advance(target) {
    const [pieces, codes, shifts] = [this.#pieces, this.#codes, this.#shifts];
    const { places } = this.position;
    let { straight, moves, bySolver, byHint } = this.counts;
    for (let step = this.cursor; step < target; step++) {
      places[pieces[step]] += shifts[codes[step] & DIRECTION];
      if (this.begins(step, "moves")) moves++;
      if (this.begins(step, "straight")) straight++;
      if (codes[step] & BY_SOLVER) bySolver++;
      if (codes[step] & BY_HINT) byHint++;
    }
    this.counts = { steps: target, straight, moves, bySolver, byHint };
    this.cursor = target;
  }

  #checkpoint() {
    return { places: this.position.places.slice(), counts: this.counts };
  }

  #push(piece, code) {
    if (this.length === this.#codes.length) {
      [this.#pieces, this.#codes] = [this.#pieces, this.#codes].map((old) => {
        const grown = new old.constructor(2 * old.length + 1);
        grown.set(old);
        return grown;
      });
    }
    this.#pieces[this.length] = piece;
    this.#codes[this.length++] = code;
  }
}
