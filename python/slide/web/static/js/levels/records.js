// The player's best on each puzzle, and the level that was last open in each pack. Unlike the saved
// games, these are never dropped. Where the browser keeps nothing, they last as long as the page.

import { METRICS } from "../model/plans.js";

export class Records {
  #prefix;
  #unsaved = new Map();

  /** Files on a disk may share one storage, so each exported game has a `shelf` of its own. */
  constructor(shelf = "") {
    this.#prefix = `slide-records-1${shelf}`;
  }

  /** The fewest in each metric, and the metrics in which a win was `perfect`; or null if never won. */
  best(key) {
    const best = key && this.#get(`best ${key}`);
    if (!best || !METRICS.every((metric) => Number.isInteger(best[metric]))) return null;
    return { ...best, perfect: Array.isArray(best.perfect) ? best.perfect : [] };
  }

  addWin(key, counts, perfectIn) {
    const before = this.best(key);
    const fewest = METRICS.map((it) => [it, Math.min(counts[it], before?.[it] ?? Infinity)]);
    const perfect = METRICS.filter((it) => perfectIn.includes(it) || before?.perfect.includes(it));
    this.#set(`best ${key}`, { ...Object.fromEntries(fewest), perfect });
  }

  countWon({ levels }) {
    return levels.filter(({ key }) => this.best(key)).length;
  }

  /** The number of the level to open: the one wanted if the pack has it, or else where one was. */
  levelIn({ id, levels }, wanted = null) {
    const exists = (number) => Number.isInteger(number) && number >= 1 && number <= levels.length;
    return [wanted, this.#get(`level ${id}`)].find(exists) ?? 1;
  }

  setLevel({ id }, number) {
    this.#set(`level ${id}`, number);
  }

  #get(name) {
    try {
      return this.#unsaved.get(name) ?? JSON.parse(localStorage.getItem(`${this.#prefix} ${name}`));
    } catch {
      return null;
    }
  }

  #set(name, value) {
    try {
      localStorage.setItem(`${this.#prefix} ${name}`, JSON.stringify(value));
      this.#unsaved.delete(name);
    } catch {
      this.#unsaved.set(name, value);
    }
  }
}
