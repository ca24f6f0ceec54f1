// The counters beside the best possible, and Undo, Redo and Reset.

import { onPress, setEnabled, setText } from "../dom.js";
import { UNITS, capitalized, counted, number } from "../words.js";

// On larger boards a short search proves nothing, so none is started unasked.
const MOST_CELLS_SEARCHED = 400;

export class Counters {
  /** The lengths that are proved shortest from the start, by metric. */
  shortest = {};
  /** The lengths of a solution that is not proved shortest. */
  #known = {};
  #lack = "";
  #search = null;
  #game;
  /** The metric of each counter, by its id. */
  #metrics = { moves: "moves", steps: "steps" };

  constructor(app) {
    const game = (this.#game = app.game);
    onPress("undo", () => game.undo());
    onPress("redo", () => game.redo());
    onPress("reset", () => game.reset());
    game.on("load", () => {
      this.#metrics.moves = app.source.metric === "straight" ? "straight" : "moves";
      setText("moves-name", capitalized(`${UNITS[this.#metrics.moves]}s`));
      this.#findBest(app);
    });
    game.on("load solution", () => this.#learn(game.solution));
    game.on("load move solution", () => this.#show());
  }

  /** Such as "3 moves, 7 steps." */
  get inWords() {
    const { counts } = this.#game.track;
    return `${Object.values(this.#metrics).map((it) => counted(counts[it], UNITS[it])).join(", ")}.`;
  }

  async #findBest({ source, isEditing, backend }) {
    this.#search?.abort();
    const { signal } = (this.#search = new AbortController());
    const { entry, puzzle, metric } = source;
    const take = ({ shortest, solvable, known = {} }) => {
      Object.assign(this.shortest, shortest);
      this.#known = known;
      this.#lack = solvable ? "best unknown" : "no solution";
      this.#show();
      this.#game.tell("best");
    };
    const unknown = { shortest: {}, solvable: true };
    [this.shortest, this.#known] = [{}, {}];
    this.#lack = "best …";
    if (entry) return take(entry);
    if (isEditing || puzzle.height * puzzle.width > MOST_CELLS_SEARCHED) return take(unknown);
    const best = await backend.search("best", { source, metric }, signal).catch(() => unknown);
    if (!signal.aborted) take(best);
  }

  #learn(solution) {
    if (solution?.start === 0 && solution.optimal) {
      this.shortest[solution.optimal] = solution.length[solution.optimal];
    }
  }

  #show() {
    const { counts, cursor, length } = this.#game.track;
    for (const [id, metric] of Object.entries(this.#metrics)) {
      const [best, known] = [this.shortest[metric], this.#known[metric]];
      const lack = known === undefined ? this.#lack : `best known ${number(known)}`;
      setText(id, number(counts[metric]));
      setText(`best-${id}`, best === undefined ? lack : `best ${number(best)}`);
    }
    setEnabled("undo", cursor > 0);
    setEnabled("reset", cursor > 0);
    setEnabled("redo", cursor < length);
  }
}
