// Puts the page together, and opens the puzzle in its address.

import { readAddress } from "./address.js";
import { ask } from "./api.js";
import { App } from "./app.js";
import { look } from "./board/look.js";
import { watchPointers } from "./board/pointers.js";
import { connectZoom } from "./board/zoom.js";
import { byId, onPress } from "./dom.js";
import { connectCursor } from "./make/cursor.js";
import { Editor } from "./make/editor.js";
import { connectGenerator } from "./make/generator.js";
import { connectLibrary } from "./make/library.js";
import { TextPanel } from "./make/text.js";
import { connectBoard } from "./play/board.js";
import { connectChecker } from "./play/checker.js";
import { Counters } from "./play/counters.js";
import { beginDrag } from "./play/drag.js";
import { connectGoal } from "./play/goal.js";
import { connectKeys } from "./play/keys.js";
import { Player } from "./play/player.js";
import { beginPush } from "./play/push.js";
import { Solver } from "./play/solver.js";
import { connectTileKeys } from "./play/tile-keys.js";
import { connectWin } from "./play/win.js";
import { Saves, keepSaving } from "./saves.js";

const [setup, saves] = await Promise.all([ask("setup"), Saves.open()]);
Object.assign(look, setup.look);

const app = new App(saves);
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
app.text = new TextPanel(app, setup.formats);
app.editor = new Editor(app);
for (const connect of [
  connectKeys,
  connectTileKeys,
  connectCursor,
  connectZoom,
  connectGoal,
  connectChecker,
  connectWin,
  connectLibrary,
  connectGenerator,
  keepSaving,
]) {
  connect(app);
}

onPress("help", () => byId("help-dialog").showModal());
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close").addEventListener("click", () => dialog.close());
  // Only the backdrop is the dialog itself; its content covers the rest.
  dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
}

async function followAddress() {
  const how = { isFromAddress: true };
  const wanted = await readAddress().catch((error) => error);
  if (!(wanted instanceof Error) && (await app.open(wanted ?? setup.opening, how))) return;
  // There must be some board to look at beside the mistake.
  if (!app.source) await app.open(setup.opening, how);
  if (wanted instanceof Error) app.text.showMistake(wanted);
  else if (wanted) await app.open(wanted, how);
}

addEventListener("hashchange", followAddress);
await followAddress();
document.body.classList.remove("loading");
