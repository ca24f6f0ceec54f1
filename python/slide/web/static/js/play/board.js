// Keeps the stage in step with the game, and tells a screen reader of each move.

import { announce } from "../dom.js";
import { pointOf } from "../model/grid.js";
import { capitalized, counted, pathInWords, pieceName } from "../words.js";

const glideTime = (steps) => Math.min(90 + 80 * steps, 600);

export function connectBoard(app) {
  const { game, stage } = app;

  game.on("load", () => stage.load(game.puzzle, app.isEditing ? "edit" : "play", game.position));

  game.on("move", ({ cause, run, milliseconds }) => {
    const { puzzle } = game;
    stage.update({ marks: null });
    if (run && cause !== "drag" && milliseconds !== 0) {
      const points = run.path.map((place) => pointOf(puzzle, place));
      stage.view.reveal(points.at(-1));
      stage.glide(run.piece, points, milliseconds ?? glideTime(points.length - 1), run.pushed);
    } else {
      stage.settle();
    }
    if (run && cause !== "playback") {
      const others = run.pushed ? ` and ${counted(run.pushed.length, "other")}` : "";
      const who = capitalized(pieceName(puzzle, run.piece)) + others;
      const moved = `${who} ${pathInWords(puzzle, run.path)}`;
      announce(`${moved}. ${app.counters.inWords}`);
    }
  });
}
