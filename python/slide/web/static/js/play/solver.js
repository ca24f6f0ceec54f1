// Solve, Hint and Cancel. One search runs at a time, and only for the position on the board.

import { search } from "../api.js";
import { LEGIBLE_CELL } from "../board/camera.js";
import { cellForNumbers } from "../board/costume.js";
import { hintMarks } from "../board/scenery.js";
import { fromBase64 } from "../bytes.js";
import { byId, onPress } from "../dom.js";
import { pointOf } from "../model/grid.js";
import { hasOneBlank } from "../model/tiles.js";
import { Track } from "../model/track.js";
import { UNITS, capitalized, counted, number, pathInWords, pieceName, sentence } from "../words.js";
import { isSaying, say, sayNothing, showProgress, showSearching } from "./status.js";

// Beyond this, a shortest solution is seldom within reach.
const MOST_CELLS_FOR_SHORTEST = 49;
const MOST_TILES_FOR_SHORTEST = 11;
// Tiles like the 15-puzzle's have a search of their own.
const MOST_CLASSIC_TILES_FOR_SHORTEST = 15;

function usualMetric(puzzle) {
  const { height, width, tiles, pieces, walls, goal, otherGoals } = puzzle;
  const hasFullGoal = goal.length === pieces.length && !otherGoals;
  const isClassic = hasOneBlank(puzzle) && !walls.length && hasFullGoal;
  const mostTiles = isClassic ? MOST_CLASSIC_TILES_FOR_SHORTEST : MOST_TILES_FOR_SHORTEST;
  const hasManyTiles = tiles && pieces.length > mostTiles;
  return hasManyTiles || height * width > MOST_CELLS_FOR_SHORTEST ? null : "moves";
}

export class Solver {
  #app;
  #game;
  #running = null;

  constructor(app) {
    this.#app = app;
    const game = (this.#game = app.game);
    onPress("solve", () => this.solve());
    onPress("hint", () => this.#hint());
    onPress("cancel", () => {
      this.#cancel();
      say("stopped", "Stopped.", "You cancelled the search, so there may still be a solution.");
      byId("solve").focus();
    });
    game.on("load", () => {
      const metric = game.solution ? game.solution.asked : usualMetric(game.puzzle);
      byId("metric").value = metric ?? "any";
    });
    game.on("load solution", () => this.#describeSolution());
    game.on("load move", () => {
      this.#cancel();
      if (!isSaying("good")) this.#describeSolution();
    });
  }

  get #optimal() {
    const { value } = byId("metric");
    return value === "any" ? null : value;
  }

  /** Resolves to whether there is a solution to show. Asking again changes nothing. */
  async solve() {
    const [game, optimal] = [this.#game, this.#optimal];
    if (this.#isThere()) return false;
    if (game.hasSolution && game.solution.asked === optimal) {
      this.#cancel();
      this.#describeSolution();
      return true;
    }
    return this.#search("solve", optimal, (answer) => this.#attach(answer, optimal));
  }

  async #hint() {
    const [game, optimal] = [this.#game, this.#optimal];
    this.#app.player.stop();
    if (this.#isThere()) return;
    if (game.hasSolution) return this.#hintFromSolution();
    await this.#search("hint", optimal, (answer) => {
      if (answer.distance === null) {
        // Hints from a fresh search each time could lead in circles, so this solution is kept.
        this.#attach(answer, null);
        return this.#hintFromSolution();
      }
      const pieces = game.puzzle.pieces.map((piece, index) => ({
        ...piece,
        ...pointOf(game.puzzle, game.position.places[index]),
      }));
      const ahead = new Track({ ...game.puzzle, pieces });
      ahead.addSlides(fromBase64(answer.slides));
      this.#showHint(ahead, `The goal is ${counted(answer.distance, UNITS[optimal])} away.`);
    });
  }

  #hintFromSolution() {
    const { solution, track, unitsShown } = this.#game;
    const { unit, length, start, whole = length } = solution;
    const isMidway = track.cursor > start && !track.begins(track.cursor, unit);
    const left = whole[unit] - unitsShown + (isMidway ? 1 : 0);
    this.#showHint(track, `This solution has ${counted(left, UNITS[unit])} left.`);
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
      game.play(piece, path, "button");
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
  #search(name, optimal, use) {
    const question = `${name} ${optimal}`;
    if (this.#running?.question !== question) {
      this.#cancel();
      const control = new AbortController();
      this.#running = { question, control, done: this.#run(name, optimal, use, control.signal) };
    }
    return this.#running.done;
  }

  async #run(name, optimal, use, signal) {
    const { game, source, player } = this.#app;
    const places = Array.from(game.position.places, (place) =>
      Object.values(pointOf(game.puzzle, place)),
    );
    const question = { text: source.text, format: source.format, places, optimal };
    player.stop();
    sayNothing();
    showSearching(true);
    const answer = await search(name, question, signal, showProgress).catch((error) => ({ error }));
    if (signal.aborted) return false;
    this.#cancel();
    if (answer.status === "solved") use(answer);
    else this.#explain(answer, name === "solve" && optimal);
    return answer.status === "solved";
  }

  #explain({ status, reason, error }, wasForShortest) {
    if (error) return say("error", "The search did not finish.", sentence(error.message));
    if (status === "unsolvable") return say("unsolvable", "No solution.", sentence(reason));
    const action = () => {
      byId("metric").value = "any";
      this.solve();
    };
    const offer = wasForShortest ? { label: "Look for any solution", action } : null;
    say("stopped", "Stopped.", `${sentence(reason)} There may still be a solution.`, offer);
  }

  #cancel() {
    this.#running?.control.abort();
    this.#running = null;
    showSearching(false);
  }

  #attach({ slides, length, optimal, least, whole }, asked) {
    const unit = asked ?? "moves";
    this.#game.attach(fromBase64(slides), { length, optimal, least, asked, unit, whole });
  }

  #describeSolution() {
    if (!this.#game.solution) return sayNothing();
    const { length, optimal, least, unit, whole } = this.#game.solution;
    const fewest = least?.[unit] ?? 0;
    const bound = fewest > 1 ? ` No solution has fewer than ${counted(fewest, UNITS[unit])}.` : "";
    const doubt = `Not proved shortest.${bound}`;
    if (whole) {
      const part = `The page holds the first ${number(length[unit])}. At their end, Solve goes on.`;
      const heading = `A solution in ${counted(whole[unit], UNITS[unit])}.`;
      return say("good", heading, `${part} ${doubt}`);
    }
    const other = unit === "steps" ? "moves" : "steps";
    const proof = optimal ? `No solution has fewer ${UNITS[optimal]}s.` : doubt;
    const [main, beside] = [unit, other].map((metric) => counted(length[metric], UNITS[metric]));
    say("good", `A solution in ${main}.`, `${capitalized(beside)}. ${proof}`);
  }
}
