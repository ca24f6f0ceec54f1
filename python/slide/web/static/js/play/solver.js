// Solve, Hint and Cancel. One search runs at a time, and only for the position on the board.

import { LEGIBLE_CELL } from "../board/camera.js";
import { cellForNumbers } from "../board/costume.js";
import { hintMarks } from "../board/scenery.js";
import { fromBase64 } from "../bytes.js";
import { byId, onPress } from "../dom.js";
import { pointOf } from "../model/grid.js";
import { Plans } from "../model/plans.js";
import { Track } from "../model/track.js";
import { UNITS, capitalized, counted, number, pathInWords, pieceName, sentence } from "../words.js";
import { isSaying, say, sayNothing, showProgress, showSearching } from "./status.js";

// Beyond this, a few seconds seldom do much for a solution.
const MOST_CELLS_FOR_SHORT = 100;

const usualMetric = ({ height, width }) => (height * width > MOST_CELLS_FOR_SHORT ? null : "moves");

const whatIsLeft = (left, unit) => `This solution has ${counted(left, UNITS[unit])} left.`;

/** Such as "Not proved shortest. No solution has fewer than 12 moves." */
function doubt(fewest, unit) {
  const bound = fewest > 1 ? ` No solution has fewer than ${counted(fewest, UNITS[unit])}.` : "";
  return `Not proved shortest.${bound}`;
}

export class Solver {
  #app;
  #game;
  #plans = new Plans();
  #running = null;

  constructor(app) {
    this.#app = app;
    const game = (this.#game = app.game);
    onPress("solve", () => this.solve());
    onPress("hint", () => this.#hint());
    onPress("take", () => {
      // If the server has gone, the search itself says so.
      app.backend.hurry(this.#running?.name).catch(() => {});
      byId("solve").focus();
    });
    onPress("cancel", () => {
      this.#cancel();
      this.#sayStopped("You cancelled the search, so there may still be a solution.");
      byId("solve").focus();
    });
    game.on("load", () => {
      this.#plans = new Plans();
      // Without an engine, there are only the `metrics` for which the backend has solutions.
      const { metric: own, metrics } = app.source;
      const usual = (metrics || usualMetric(game.puzzle)) && (own ?? "moves");
      const saved = game.solution?.asked;
      const isOffered = (metric) => metrics?.includes(metric) ?? true;
      byId("metric").value = (saved !== undefined && isOffered(saved) ? saved : usual) ?? "any";
      byId("metric").hidden = metrics?.length === 1;
      for (const option of byId("metric").options) {
        option.hidden = option.disabled = !isOffered(option.value);
      }
    });
    game.on("load solution", () => this.#describeSolution());
    game.on("load move", () => {
      this.#cancel();
      if (!isSaying("good")) this.#describeSolution();
    });
  }

  /** The metric to solve for, or null if any solution will do. */
  get #asked() {
    const { value } = byId("metric");
    return value === "any" ? null : value;
  }

  /** Resolves to whether there is a solution to show. Asking again changes nothing. */
  async solve() {
    const [game, asked] = [this.#game, this.#asked];
    if (this.#isThere()) return false;
    if (game.hasSolution && game.solution.asked === asked) {
      this.#cancel();
      this.#describeSolution();
      return true;
    }
    return this.#solveFor(asked);
  }

  /** A `patient` search goes on until its solution is proved shortest, or its time is up. */
  #solveFor(asked, patient = false) {
    const use = (answer) => {
      // A new search starts afresh, and may not beat what is left of the solution on the board.
      const { hasSolution, solution, position, track } = this.#game;
      if (hasSolution && asked && !solution.whole) {
        this.#plans.add(position, asked, { slides: track.slidesAhead() });
      }
      this.#attach(this.#learn(answer, asked), asked);
    };
    return this.#search("solve", { best: asked, patient }, use);
  }

  async #hint() {
    const [game, asked] = [this.#game, this.#asked];
    this.#app.player.stop();
    if (this.#isThere()) return;
    if (game.hasSolution) return this.#hintFromSolution();
    if (!this.#app.backend.hasEngine) return this.#hintFromStore(asked);
    const known = this.#plans.from(game.position, asked);
    if (known) {
      this.#cancel();
      return this.#hintFromPlan(known, asked ?? "moves");
    }
    await this.#search("hint", { optimal: asked }, (answer) => {
      const plan = this.#learn(answer, asked);
      if (answer.distance !== null) return this.#showDistance(plan.slides, answer.distance, asked);
      // Another search might not find this solution again, so it is saved with the game.
      this.#attach(plan, asked);
      this.#hintFromSolution();
    });
  }

  /** Such a backend's answers are quick and never lead in circles, so none needs to be kept. */
  #hintFromStore(unit) {
    return this.#search("hint", { optimal: unit }, ({ slides, back, ...answer }) => {
      const plan = { ...answer, slides: fromBase64(slides) };
      if (!back) return this.#hintFromPlan(plan, unit);
      const lead = `This leads back to the stored solution, ${counted(back[unit], UNITS[unit])} away.`;
      this.#showHint(Track.ahead(this.#game.position, plan.slides), lead);
    });
  }

  /** Keeps a search's solution if it is whole, and gives the shortest now known from here. */
  #learn(answer, asked) {
    const { position } = this.#game;
    const plan = { ...answer, slides: fromBase64(answer.slides) };
    if (!plan.length || plan.whole) return plan;
    this.#plans.add(position, asked, plan);
    return this.#plans.from(position, asked) ?? plan;
  }

  #hintFromPlan({ slides, length, optimal, least }, unit) {
    if (optimal === unit) return this.#showDistance(slides, length[unit], unit);
    const ahead = Track.ahead(this.#game.position, slides);
    this.#showHint(ahead, `${whatIsLeft(length[unit], unit)} ${doubt(least[unit], unit)}`);
  }

  #showDistance(slides, distance, unit) {
    const ahead = Track.ahead(this.#game.position, slides);
    this.#showHint(ahead, `The goal is ${counted(distance, UNITS[unit])} away.`);
  }

  #hintFromSolution() {
    const { solution, track, unitsShown } = this.#game;
    const { unit, length, start, optimal, least, whole = length } = solution;
    const isMidway = track.cursor > start && !track.begins(track.cursor, unit);
    const left = whole[unit] - unitsShown + (isMidway ? 1 : 0);
    const caveat = optimal ? "" : ` ${doubt((least?.[unit] ?? 0) - unitsShown, unit)}`;
    this.#showHint(track, whatIsLeft(left, unit) + caveat);
  }

  /** Shows the move that follows a track's cursor. */
  #showHint(track, distance) {
    const { game, stage } = this.#app;
    const { piece, path } = track.runTo(track.boundary("moves", 1));
    const points = path.map((place) => pointOf(game.puzzle, place));
    stage.view.reveal(points[0], Math.max(LEGIBLE_CELL, 1.5 * cellForNumbers(game.puzzle)));
    stage.update({ marks: hintMarks(game.puzzle, piece, points), selected: piece });
    // The arrow keys now slide this piece, so the focus must not show another.
    if (stage.element.contains(document.activeElement)) stage.view.focus(piece);
    const move = `${capitalized(pieceName(game.puzzle, piece))} ${pathInWords(game.puzzle, path)}.`;
    const action = () => {
      game.play(piece, path, "hint");
      byId("hint").focus();
    };
    say("hint", move, distance, { label: "Make this move", action });
  }

  #isThere() {
    const { isSolved } = this.#game.position;
    if (isSolved) say("plain", "Already solved.", "The board is at its goal.");
    return isSolved;
  }

  /** Resolves to whether a solution was found and handed to `use`. */
  #search(name, options, use) {
    const question = JSON.stringify([name, options]);
    if (this.#running?.question !== question) {
      this.#cancel();
      const control = new AbortController();
      this.#running = { question, control, done: this.#run(name, options, use, control.signal) };
    }
    return this.#running.done;
  }

  async #run(name, options, use, signal) {
    const { game, source, player, backend } = this.#app;
    const places = Array.from(game.position.places, (place) =>
      Object.values(pointOf(game.puzzle, place)),
    );
    const question = { source, places, stepsBack: () => game.track.stepsBack(), ...options };
    player.stop();
    sayNothing();
    showSearching(true);
    const report = (progress) => {
      if (signal.aborted) return;
      this.#running.name = progress.search;
      showProgress(progress);
    };
    const answer = await backend.search(name, question, signal, report).catch((error) => ({ error }));
    if (signal.aborted) return false;
    this.#cancel();
    if (answer.status === "solved") use(answer);
    else this.#explain(answer);
    return answer.status === "solved";
  }

  #explain({ status, reason, error }) {
    if (error) return say("error", "The search did not finish.", sentence(error.message));
    if (status === "unsolvable") return say("unsolvable", "No solution.", sentence(reason));
    if (status === "lacking") return say("stopped", "This game has no solution to show.", reason);
    this.#sayStopped(`${sentence(reason)} There may still be a solution.`);
  }

  /** A search for a shorter solution leaves the one that is on the board. */
  #sayStopped(detail) {
    if (this.#game.hasSolution) this.#describeSolution();
    else say("stopped", "Stopped.", detail);
  }

  #cancel() {
    this.#running?.control.abort();
    this.#running = null;
    showSearching(false);
  }

  #attach({ slides, length, optimal, least, whole }, asked) {
    const unit = asked ?? "moves";
    this.#game.attach(slides, { length, optimal, least, asked, unit, whole });
  }

  #describeSolution() {
    if (!this.#game.solution) return sayNothing();
    const { length, optimal, least, asked, unit, whole } = this.#game.solution;
    const fewest = least?.[unit];
    const proof = optimal ? `No solution has fewer ${UNITS[optimal]}s.` : doubt(fewest, unit);
    if (whole) {
      const part = `The page holds the first ${number(length[unit])}. At their end, Solve goes on.`;
      const heading = `A solution in ${counted(whole[unit], UNITS[unit])}.`;
      return say("good", heading, `${part} ${proof}`);
    }
    const other = unit === "steps" ? "moves" : "steps";
    const [main, beside] = [unit, other].map((metric) => counted(length[metric], UNITS[metric]));
    const action = () => {
      if (this.#isThere()) return;
      byId("metric").value = unit;
      this.#solveFor(unit, asked !== null);
      byId("cancel").focus();
    };
    const label = asked ? "Search longer" : "Look for a shorter one";
    const offer = optimal || !this.#app.backend.hasEngine ? null : { label, action };
    say("good", `A solution in ${main}.`, `${capitalized(beside)}. ${proof}`, offer);
  }
}
