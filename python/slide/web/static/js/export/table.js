// The distance to the goal from every position of a small puzzle.
//
// The file holds only how many positions and steps between them there are. To look a distance up in
// a table without keys, the page would have to list the positions anyway, and measuring is the
// smaller part of that work. So a table takes no room, and serves every metric.

import { goalsOf } from "../model/goals.js";
import { DIRECTIONS, placeOf, pointOf } from "../model/grid.js";
import { slidesOf } from "../model/plans.js";
import { Position } from "../model/position.js";

// Between pauses, in which the page can draw and take input.
const POSITIONS_AT_A_TIME = 2 ** 14;
const UNKNOWN = -1;

const pause = () => new Promise((resolve) => setTimeout(resolve));

/** A kind's cells, and for each place, a bit for each way that its piece could step were it alone. */
function moverOf(puzzle, kind) {
  const pieces = puzzle.pieces.filter((piece) => piece.kind === kind);
  const alone = new Position({ ...puzzle, pieces: pieces.slice(0, 1) });
  const ways = new Uint8Array(puzzle.height * puzzle.width);
  const places = new Set(pieces.map((piece) => placeOf(puzzle, piece)));
  for (const place of places) {
    DIRECTIONS.forEach((direction, way) => {
      const to = alone.step(0, pointOf(puzzle, place), direction);
      if (!to) return;
      ways[place] |= 1 << way;
      places.add(placeOf(puzzle, to));
    });
  }
  const { cells } = puzzle.kinds[kind];
  return { ways, cells: Int32Array.from(cells, ([row, col]) => row * puzzle.width + col) };
}

/**
 * Numbers positions as they come. A key has a place for each slot. Like pieces have the slots next
 * to each other and are sorted among them, so that swapping them gives the same key.
 */
class Keys {
  count = 0;
  #kinds;
  #buckets;

  constructor(kinds, most) {
    this.#kinds = kinds;
    this.all = new Uint16Array(most * kinds.length);
    this.most = most;
    this.#buckets = new Int32Array(2 ** Math.ceil(Math.log2(2 * most + 2))).fill(UNKNOWN);
  }

  /** Sorts the key, and gives its number; or UNKNOWN if it is new and there is no room for it. */
  number(key) {
    const [kinds, buckets, { all }, size] = [this.#kinds, this.#buckets, this, key.length];
    for (let slot = 1; slot < size; slot++) {
      const place = key[slot];
      let at = slot;
      for (; at > 0 && kinds[at - 1] === kinds[slot] && key[at - 1] > place; at--) {
        key[at] = key[at - 1];
      }
      key[at] = place;
    }
    let hash = 0;
    for (let slot = 0; slot < size; slot++) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ key[slot], 0x2c1b3c6d) + 1;
    }
    for (hash ^= hash >>> 15;; hash++) {
      const bucket = hash & (buckets.length - 1);
      const found = buckets[bucket];
      if (found === UNKNOWN) {
        if (this.count === this.most) return UNKNOWN;
        all.set(key, this.count * size);
        return (buckets[bucket] = this.count++);
      }
      let slot = 0;
      while (slot < size && all[found * size + slot] === key[slot]) slot++;
      if (slot === size) return found;
    }
  }
}

export class Table {
  #puzzle;
  #shifts;
  /** The piece of the start that each slot of a key stands for, and its kind. */
  #slots;
  #kinds;
  #keys;
  /** The steps out of position `n` are those from `#first[n]` to `#first[n + 1]`. */
  #first;
  #target;
  #place;
  #way;
  #distances = {};

  constructor(puzzle, { states, steps }) {
    const { pieces, width } = (this.#puzzle = puzzle);
    this.#shifts = Int32Array.from(DIRECTIONS, ({ row, col }) => row * width + col);
    this.#slots = [...pieces.keys()].sort((a, b) => pieces[a].kind - pieces[b].kind);
    this.#kinds = Int32Array.from(this.#slots, (piece) => pieces[piece].kind);
    this.#keys = new Keys(this.#kinds, states);
    this.#first = new Int32Array(states + 1);
    this.#target = new Int32Array(steps);
    this.#place = new Uint16Array(steps);
    this.#way = new Uint8Array(steps);
  }

  /** Resolves to null unless it finds just as many `states` and `steps` as the engine did. */
  static async build(puzzle, size) {
    const table = new Table(puzzle, size);
    const keys = table.#keys;
    const byKind = new Map([...new Set(table.#kinds)].map((kind) => [kind, moverOf(puzzle, kind)]));
    const movers = Array.from(table.#kinds, (kind) => byKind.get(kind));
    table.#numberOf(new Position(puzzle).places);
    for (let done = 0; done < keys.count; await pause()) {
      done = table.#expand(movers, done, done + POSITIONS_AT_A_TIME);
    }
    const agrees = keys.count === size.states && table.#first[size.states] === size.steps;
    return agrees && !table.#target.includes(UNKNOWN) ? table : null;
  }

  /** The slides of a shortest solution from these places of the puzzle's pieces. */
  solution(places, metric) {
    const distances = (this.#distances[metric] ??= this.#measure(metric));
    const steps = [];
    for (let at = this.#numberOf(places); distances[at] > 0;) {
      const move = this.#bestMove(at, metric, distances);
      for (const step of move) steps.push([this.#place[step], this.#placeAfter(step)]);
      at = this.#target[move.at(-1)];
    }
    return slidesOf(this.#puzzle, steps);
  }

  #numberOf(places) {
    return this.#keys.number(Uint16Array.from(this.#slots, (piece) => places[piece]));
  }

  #placeAfter(step) {
    return this.#place[step] + this.#shifts[this.#way[step]];
  }

  /** Lists the steps out of the positions from `at` to at most `end`, and gives where it got to. */
  #expand(movers, at, end) {
    const [keys, shifts, size] = [this.#keys, this.#shifts, movers.length];
    const { all } = keys;
    const key = new Uint16Array(size);
    // A cell is covered if it bears this position's stamp, which saves wiping the board.
    const stamps = new Int32Array(this.#puzzle.height * this.#puzzle.width).fill(UNKNOWN);
    let step = this.#first[at];
    for (; at < end && at < keys.count; this.#first[++at] = step) {
      const base = at * size;
      for (let slot = 0; slot < size; slot++) {
        const { cells } = movers[slot];
        for (let cell = 0; cell < cells.length; cell++) {
          stamps[all[base + slot] + cells[cell]] = base + slot;
        }
      }
      for (let slot = 0; slot < size; slot++) {
        const { cells, ways } = movers[slot];
        const place = all[base + slot];
        for (let way = 0; way < 4; way++) {
          if (!(ways[place] & (1 << way))) continue;
          const to = place + shifts[way];
          let cell = 0;
          for (; cell < cells.length; cell++) {
            const stamp = stamps[to + cells[cell]];
            if (stamp >= base && stamp !== base + slot) break;
          }
          if (cell < cells.length) continue;
          for (let other = 0; other < size; other++) key[other] = all[base + other];
          key[slot] = to;
          this.#target[step] = keys.number(key);
          this.#place[step] = place;
          this.#way[step++] = way;
        }
      }
    }
    return at;
  }

  /** Does a step go on with the unit of the metric that the step before it is in? */
  #continues(before, step, metric) {
    if (metric === "steps" || this.#place[step] !== this.#placeAfter(before)) return false;
    return metric === "moves" || this.#way[step] >> 1 === this.#way[before] >> 1;
  }

  #goalPositions() {
    const { pieces, partial } = this.#puzzle;
    const [{ all, count }, kinds, size] = [this.#keys, this.#kinds, pieces.length];
    const goals = goalsOf(this.#puzzle)
      .filter((goal) => partial || goal.length === size)
      .map((goal) => goal.map((it) => ({ kind: it.kind, place: placeOf(this.#puzzle, it) })));
    let at = 0;
    const isMet = ({ kind, place }) => {
      for (let slot = 0; slot < size; slot++) {
        if (kinds[slot] === kind && all[at * size + slot] === place) return true;
      }
      return false;
    };
    const isReached = (goal) => goal.every(isMet);
    const found = [];
    for (; at < count; at++) if (goals.some(isReached)) found.push(at);
    return found;
  }

  /**
   * Breadth-first search from the goal. The positions that one piece's move joins are all one move
   * from each other, so the nearest of them reaches the rest, and no step is taken twice.
   */
  #measure(metric) {
    const [first, target] = [this.#first, this.#target];
    const distances = new Int32Array(this.#keys.count).fill(UNKNOWN);
    const isTaken = new Uint8Array(target.length);
    const [queue, stack] = [this.#goalPositions(), []];
    for (const goal of queue) distances[goal] = 0;
    for (let next = 0; next < queue.length; next++) {
      const at = queue[next];
      for (let step = first[at]; step < first[at + 1]; step++) {
        if (!isTaken[step]) stack.push(step);
        isTaken[step] = 1;
      }
      while (stack.length) {
        const before = stack.pop();
        const to = target[before];
        if (distances[to] === UNKNOWN) {
          distances[to] = distances[at] + 1;
          queue.push(to);
        }
        for (let step = first[to]; step < first[to + 1]; step++) {
          if (isTaken[step] || !this.#continues(before, step, metric)) continue;
          isTaken[step] = 1;
          stack.push(step);
        }
      }
    }
    return distances;
  }

  /** The steps of a move that brings the goal nearer; of those, one with the fewest. */
  #bestMove(from, metric, distances) {
    const trails = new Map([[from, null]]);
    for (const [at, trail] of trails) {
      if (distances[at] < distances[from]) {
        const steps = [];
        for (let link = trail; link; link = link.before) steps.push(link.step);
        return steps.reverse();
      }
      for (let step = this.#first[at]; step < this.#first[at + 1]; step++) {
        const isOpen = !trail || this.#continues(trail.step, step, metric);
        if (isOpen && !trails.has(this.#target[step])) {
          trails.set(this.#target[step], { step, before: trail });
        }
      }
    }
  }
}
