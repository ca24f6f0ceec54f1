// The way back to a stored solution: the player's own steps undone, without their loops.

import { placeOf } from "../model/grid.js";
import { slidesOf } from "../model/plans.js";

function mixed(number) {
  number = Math.imul(number ^ (number >>> 16), 0x7feb352d);
  number = Math.imul(number ^ (number >>> 15), 0x846ca68b);
  return number ^ (number >>> 16);
}

/** A position that takes steps and keeps its hash, in which like pieces are not told apart. */
class Hashed {
  #kinds = new Map();
  #low = 0;
  #high = 0;

  constructor({ pieces }, places) {
    places.forEach((place, piece) => this.#toggle(place, pieces[piece].kind));
    places.forEach((place, piece) => this.#kinds.set(place, pieces[piece].kind));
  }

  /** As many bits as a number holds exactly. */
  get hash() {
    return (this.#high >>> 11) * 2 ** 32 + (this.#low >>> 0);
  }

  step(from, to) {
    const kind = this.#kinds.get(from);
    this.#kinds.set(to, kind);
    this.#toggle(from, kind);
    this.#toggle(to, kind);
  }

  #toggle(place, kind) {
    const both = (kind << 16) | place;
    this.#low ^= mixed(both + 0x9e3779b9);
    this.#high ^= mixed(mixed(both ^ 0x85ebca6b) + 1);
  }
}

export class WayBack {
  #onSolution = new Set();

  constructor(puzzle, slides) {
    const { width, pieces } = puzzle;
    const walker = new Hashed(puzzle, pieces.map((piece) => placeOf(puzzle, piece)));
    this.#onSolution.add(walker.hash);
    for (let at = 0; at < slides.length; at += 4) {
      const from = slides[at] * width + slides[at + 1];
      const to = slides[at + 2] * width + slides[at + 3];
      const shift = Math.sign(to - from) * (slides[at] === slides[at + 2] ? 1 : width);
      for (let place = from; place !== to; place += shift) {
        walker.step(place, place + shift);
        this.#onSolution.add(walker.hash);
      }
    }
  }

  /**
   * Takes a position back to the solution, and gives the slides that do so. `stepsBack` has a
   * `[from, to]` for each step to the start. With its loops, a hint would undo the hint before.
   */
  lead(position, stepsBack) {
    const { puzzle, places } = position;
    const walker = new Hashed(puzzle, places);
    const [steps, hashes, depths] = [[], [walker.hash], new Map([[walker.hash, 0]])];
    for (const step of stepsBack) {
      if (this.#onSolution.has(walker.hash)) break;
      walker.step(...step);
      const depth = depths.get(walker.hash);
      if (depth === undefined) {
        hashes.push(walker.hash);
        depths.set(walker.hash, steps.push(step));
      } else {
        for (const hash of hashes.splice(depth + 1)) depths.delete(hash);
        steps.length = depth;
      }
    }
    const standing = new Map(Array.from(places, (place, piece) => [place, piece]));
    for (const [from, to] of steps) {
      places[standing.get(from)] = to;
      standing.set(to, standing.get(from));
    }
    position.changed();
    return slidesOf(puzzle, steps);
  }
}
