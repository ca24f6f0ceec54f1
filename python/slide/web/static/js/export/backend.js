// The backend of an exported game. It answers from the file, and page.js says what a backend has.

import { fromBase64, toBase64 } from "../bytes.js";
import { placeOf } from "../model/grid.js";
import { lengthOf, Plans } from "../model/plans.js";
import { Position } from "../model/position.js";
import { Table } from "./table.js";
import { WayBack } from "./way-back.js";

/** Finds solutions to one level, from any position that a player gets to. */
export class Guide {
  #level;
  #plans = new Plans();
  #table = null;
  #wayBack = null;

  constructor(level) {
    this.#level = level;
    const start = new Position(level.puzzle);
    for (const [metric, solution] of Object.entries(level.solutions)) {
      this.#plans.add(start, metric, { ...solution, slides: fromBase64(solution.slides) });
    }
  }

  /** `stepsBack` gives the steps that led to these places, undone, the latest first. */
  async solution(places, metric, stepsBack) {
    const { puzzle, solutions, lack, positions } = this.#level;
    if (lack) return lack;
    const position = new Position(puzzle);
    position.places.set(places.map(([row, col]) => placeOf(puzzle, { row, col })));
    const stored = this.#plans.from(position, metric);
    if (stored && (stored.optimal || !positions)) return { status: "solved", ...stored };

    const table = positions && (await (this.#table ??= Table.build(puzzle, positions)));
    if (table) {
      const slides = table.solution(position.places, metric);
      return { status: "solved", slides, length: lengthOf(slides), optimal: metric };
    }

    const { slides } = solutions[metric];
    if (this.#wayBack?.metric !== metric) {
      this.#wayBack = { metric, finder: new WayBack(puzzle, fromBase64(slides)) };
    }
    const back = this.#wayBack.finder.lead(position, stepsBack());
    // There is none after the stored solution's last move, and a player may have gone on from there.
    const rest = this.#plans.from(position, metric)?.slides ?? [];
    const whole = new Uint8Array(back.length + rest.length);
    whole.set(back);
    whole.set(rest, back.length);
    const length = lengthOf(whole);
    return { status: "solved", slides: whole, length, optimal: null, back: lengthOf(back) };
  }
}

export class Stored {
  hasEngine = false;
  #pack;
  // Only the open level keeps its table.
  #guide = null;

  constructor({ look, shelf, title, levels }) {
    this.setup = { look, shelf, opening: { pack: "" } };
    this.#pack = { id: "", title, levels };
  }

  load() {
    return Promise.reject(new Error("This game has only its own levels."));
  }

  pack() {
    return this.#pack;
  }

  level({ levels }, number) {
    const { puzzle, key, saveKey, metric, solutions, ...facts } = levels[number - 1];
    const entry = { shortest: facts.shortest, known: facts.known, solvable: !facts.isUnsolvable };
    const metrics = [...new Set([metric, ...Object.keys(solutions)])];
    return { puzzle, key, saveKey, metric, metrics, entry, notes: [] };
  }

  previews({ levels }, first, count) {
    const shown = levels.slice(first - 1, first - 1 + count);
    return shown.map(({ puzzle, hasPreview }) => (hasPreview ? puzzle : null));
  }

  async search(_name, { source: { level }, places, best, optimal, stepsBack }) {
    if (this.#guide?.level !== level) {
      this.#guide = { level, guide: new Guide(this.#pack.levels[level - 1]) };
    }
    const answer = await this.#guide.guide.solution(places, best ?? optimal, stepsBack);
    return answer.slides ? { ...answer, slides: toBase64(answer.slides) } : answer;
  }
}
