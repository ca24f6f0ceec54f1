// One game: the track, and the solution that lies on it. Every move goes through `goTo`.

import { Track } from "./track.js";

/**
 * Events: "load"; "solution", when one comes or goes; and "move", whose detail has a `cause`
 * ("drag", "key", "hint", "button", "scrubber" or "playback") and, if one piece moved or pushed,
 * its `run`.
 * The panels `tell` of "best", when more is known of the best possible, and "record", after a win.
 */
export class Game extends EventTarget {
  /** If there is one, it is the track from `start` to its end. */
  solution = null;

  load(puzzle, progress = null) {
    this.puzzle = puzzle;
    this.track = new Track(puzzle, progress);
    this.position = this.track.position;
    this.solution = progress?.solution ?? null;
    this.track.seek(progress?.cursor ?? 0);
    this.tell("load");
  }

  on(types, listener) {
    for (const type of types.split(" ")) {
      this.addEventListener(type, (event) => listener(event.detail ?? {}));
    }
  }

  /** `how` becomes the detail of the event. */
  goTo(step, how = { cause: "button" }) {
    const { track, solution } = this;
    if (step === track.cursor) return;
    const run = track.runTo(step);
    track.seek(step);
    if (solution && step < solution.start) {
      track.cut(solution.start);
      this.#setSolution(null);
    }
    this.tell("move", { run, ...how });
  }

  /** Moves a piece by hand, after any tiles `pushed`. A solution stays only if it goes on so. */
  play(piece, path, cause, pushed = []) {
    if (path.length < 2) return;
    const { track } = this;
    const end = track.cursor + path.length - 1 + pushed.length;
    const foreseen = this.solution && end <= track.length && track.runTo(end);
    const isSamePush = String(foreseen?.pushed ?? []) === String(pushed);
    if (foreseen?.piece !== piece || foreseen.path.at(-1) !== path.at(-1) || !isSamePush) {
      track.addPath(piece, path, pushed);
      this.#setSolution(null);
    }
    track.claim(end, cause === "hint");
    this.goTo(end, { cause });
  }

  undo() {
    this.goTo(this.track.boundary("turns", -1));
  }

  redo() {
    this.goTo(this.track.boundary("turns", 1));
  }

  reset() {
    this.goTo(0);
  }

  /**
   * Lays a solution from the present position on the track. It is counted in `unit`.
   * If the slides are only its first part, `whole` is the length of it all.
   * No solution is shorter than `least`, if that is given.
   */
  attach(slides, { length, optimal, least, asked, unit, whole }) {
    const { track } = this;
    const start = track.cursor;
    track.addSlides(slides);
    // A solution may go on with the piece that moved last, which the track counts only once.
    const before = track.counts[unit] - (track.begins(start, unit) ? 0 : 1);
    // Going through it once leaves the checkpoints that make scrubbing quick.
    track.seek(track.length);
    track.seek(start);
    this.#setSolution({ start, before, length, optimal, least, asked, unit, whole });
  }

  /** Makes slides that are no solution. Undo takes them back move by move. */
  follow(slides) {
    this.track.addSlides(slides);
    this.#setSolution(null);
    this.goTo(this.track.length, { cause: "scrubber", milliseconds: 0 });
  }

  /** Is there a solution to go on with? At the end of a part of one, there is not. */
  get hasSolution() {
    const { solution, track } = this;
    return Boolean(solution) && !(solution.whole && track.cursor === track.length);
  }

  /** How many of the solution's units have been begun. */
  get unitsShown() {
    const { solution, track } = this;
    return track.cursor === solution.start ? 0 : track.counts[solution.unit] - solution.before;
  }

  #setSolution(solution) {
    if (solution === this.solution) return;
    this.solution = solution;
    this.tell("solution");
  }

  tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
