// The player, which the served page and an exported game share. All that it knows of puzzles comes
// from a backend: server.js or export/backend.js.

import { readAddress } from "./address.js";
import { App } from "./app.js";
import { look } from "./board/look.js";
import { watchPointers } from "./board/pointers.js";
import { connectZoom } from "./board/zoom.js";
import { byId, onPress } from "./dom.js";
import { connectLevelBar } from "./levels/bar.js";
import { LevelList } from "./levels/list.js";
import { Records } from "./levels/records.js";
import { connectBoard } from "./play/board.js";
import { Counters } from "./play/counters.js";
import { beginDrag } from "./play/drag.js";
import { connectGoal } from "./play/goal.js";
import { connectKeys } from "./play/keys.js";
import { Player } from "./play/player.js";
import { beginPush } from "./play/push.js";
import { Solver } from "./play/solver.js";
import { connectTileKeys } from "./play/tile-keys.js";
import { connectWin } from "./play/win.js";
import { keepSaving, Saves } from "./saves.js";

function connectDialogs() {
  onPress("help", () => byId("help-dialog").showModal());
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close").addEventListener("click", () => dialog.close());
    // Only the backdrop is the dialog itself; its content covers the rest.
    dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
  }
}

async function followAddress(app, opening) {
  const how = { isFromAddress: true };
  const wanted = await readAddress().catch((error) => error);
  if (!(wanted instanceof Error) && (await app.open(wanted ?? opening, how))) return;
  // There must be some board to look at beside the mistake.
  if (!app.source) await app.open(opening, how);
  if (wanted instanceof Error) app.text?.showMistake(wanted);
  else if (wanted) await app.open(wanted, how);
}

/**
 * Puts the player together, lets `extend` add to it, and opens the puzzle in the address.
 *
 * A backend has:
 * - `setup`: the `look`, the `opening` puzzle, and the `shelf` that keeps its progress apart
 * - `pack(id)`: a pack's `id`, `title` and `levels`, each with `name`, `key`, `length` and `metric`
 * - `level(pack, number)` and `load(wanted)`: a puzzle, as `App.source` has it
 * - `previews(pack, first, count)`: the puzzles of some levels, or null for one that is too large
 * - `search(name, question, signal, onProgress)`: the answer to "solve", "hint" or "best". The
 *   question has the `source`, from which a backend takes what names the puzzle to it.
 * - `hasEngine`, if it can search longer and `hurry(search)`
 */
export async function startPage(backend, extend = () => {}) {
  const { setup } = backend;
  Object.assign(look, setup.look);
  const app = new App(backend, await Saves.open(setup.shelf), new Records(setup.shelf));

  const cancelGesture = watchPointers(app.stage, (point) => {
    if (app.isEditing) return app.editor.beginStroke(point);
    return (app.game.puzzle.tiles ? beginPush : beginDrag)(app, point);
  });
  // A drag cannot go on once the board has changed under it. The editor's strokes can.
  app.game.on("load move", () => app.isEditing || cancelGesture());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && cancelGesture());

  connectBoard(app);
  app.counters = new Counters(app);
  app.solver = new Solver(app);
  app.player = new Player(app);
  app.levels = new LevelList(app);
  const parts = [connectKeys, connectTileKeys, connectZoom, connectGoal, connectWin];
  for (const connect of [...parts, connectLevelBar, keepSaving, extend, connectDialogs]) {
    connect(app);
  }

  // Or Back would return to where the page was scrolled to, and not to the board.
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => followAddress(app, setup.opening));
  await followAddress(app, setup.opening);
  document.body.classList.remove("loading");
}
