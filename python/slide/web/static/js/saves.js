// Progress on the latest puzzles, kept by the browser. Where it keeps nothing, play goes on.

import { forgetOldest, openDatabase, resultOf } from "./database.js";
import { goalsOf } from "./model/goals.js";

const MOST_SAVES = 30;
const SAVE_INTERVAL = 300;
// `steps` may hold millions, so it is written only when they change; `cursors` at each move.
const STORES = ["steps", "cursors"];

function createStores(database) {
  database.createObjectStore("steps");
  database.createObjectStore("cursors").createIndex("time", "time");
}

/** The pieces carry their doors, groups and locks. */
async function keyOf(puzzle) {
  const { height, width, walls, axisLocked, partial, kinds, pieces } = puzzle;
  const shapes = kinds.map(({ cells, label }) => [cells, label]);
  const board = [height, width, walls, axisLocked, partial, shapes, pieces];
  const text = JSON.stringify([...board, ...goalsOf(puzzle)]);
  return crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
}

export class Saves {
  #database = null;
  #key = null;
  #revision = null;
  #due = null;

  /** Files on a disk may share one storage, so each exported game has a `shelf` of its own. */
  static async open(shelf = "") {
    const saves = new Saves();
    saves.#database = await openDatabase(`slide-progress-1${shelf}`, createStores);
    await saves.#forgetOldest().catch(() => {});
    return saves;
  }

  /** The `key` of a puzzle, unless it comes with a `saveKey`, and its `progress` if any was saved. */
  async find(puzzle, saveKey = null) {
    this.flush();
    try {
      const key = saveKey ?? (await keyOf(puzzle));
      const [steps, cursor] = await Promise.all(
        this.#stores("readonly").map((store) => resultOf(store.get(key))),
      );
      // Two tabs on one puzzle can leave the cursor of one beside the steps of the other.
      const agree = steps && steps.revision === cursor?.revision;
      return { key, progress: agree ? { ...steps, ...cursor } : null };
    } catch {
      return { key: null };
    }
  }

  /** Saves go under this key from now on. */
  use(key) {
    this.flush();
    this.#key = key;
    this.#revision = null;
  }

  /** For moves that come at every frame. */
  saveSoon(game) {
    this.#due ??= { game, timer: setTimeout(() => this.flush(), SAVE_INTERVAL) };
  }

  flush() {
    if (this.#due) this.save(this.#due.game);
  }

  save({ track, solution }) {
    clearTimeout(this.#due?.timer);
    this.#due = null;
    try {
      const [steps, cursors] = this.#stores("readwrite");
      if (this.#revision !== track.revision) {
        steps.put(track.steps(), this.#key);
        this.#revision = track.revision;
      }
      const { cursor, revision } = track;
      cursors.put({ cursor, solution, revision, time: Date.now() }, this.#key);
      cursors.transaction.commit();
    } catch {
      this.#revision = null;
    }
  }

  #stores(mode) {
    const transaction = this.#database.transaction(STORES, mode);
    return STORES.map((name) => transaction.objectStore(name));
  }

  async #forgetOldest() {
    await forgetOldest(this.#stores("readwrite"), MOST_SAVES);
  }
}

export function keepSaving({ game, saves }) {
  game.on("move solution", ({ cause }) => {
    if (cause === "playback" || cause === "scrubber") saves.saveSoon(game);
    else saves.save(game);
  });
  addEventListener("pagehide", () => saves.flush());
}
