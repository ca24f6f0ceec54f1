// The visual editor. The server writes each edit as text, so the board and the text always agree.

import { ask } from "../api.js";
import { sketchMarks } from "../board/scenery.js";
import { byId, onPress, setEnabled, setText } from "../dom.js";
import * as edits from "../model/edits.js";
import { goalsOf } from "../model/goals.js";
import { cellUnder, isOnBoard } from "../model/grid.js";
import { Choices } from "./choices.js";
import { RULE_TOOLS } from "./rule-tools.js";
import { TOOLS } from "./tools.js";

const AS_EDIT = { isEdit: true };

const isApart = (puzzle) =>
  goalsOf(puzzle).flat().every(({ kind }) => puzzle.kinds[kind].label !== null);

/** Edits find a piece's places in the goals by its name. Like tiles share one until they are written. */
async function namedApart(puzzle) {
  const names = puzzle.pieces.map(({ name }) => name).filter(Boolean);
  return new Set(names).size < names.length ? (await ask("write", { puzzle })).puzzle : puzzle;
}

/** Adds the cells on the way to `cell`, side by side, however fast the pointer went. */
function extend(trail, cell) {
  for (let { row, col } = trail.at(-1); row !== cell.row || col !== cell.col; ) {
    if (Math.abs(cell.row - row) > Math.abs(cell.col - col)) row += Math.sign(cell.row - row);
    else col += Math.sign(cell.col - col);
    trail.push({ row, col });
  }
}

export class Editor {
  #app;
  #choices;
  #earlier = [];
  #queue = Promise.resolve();

  constructor(app) {
    this.#app = app;
    this.#choices = new Choices(app);
    onPress("edit", () => (app.isEditing ? this.#finish() : this.#inTurn(() => this.#enter())));
    onPress("edit-done", () => this.#finish());
    onPress("edit-clear", () => this.#apply(edits.clear));
    onPress("remove-goal", () =>
      this.#apply((puzzle) => edits.removeGoal(puzzle, this.#choices.goal)),
    );
    onPress("edit-undo", () => this.#inTurn(() => this.#undo()));
    byId("tools").addEventListener("change", () => this.#explainTool());
    for (const id of ["rows", "columns"]) byId(id).addEventListener("change", () => this.#resize());
    byId("locked").addEventListener("change", ({ target: { checked } }) => {
      this.#apply((puzzle) => ({ ...puzzle, axisLocked: checked }));
    });
    byId("apart").addEventListener("change", ({ target: { checked } }) => {
      this.#apply((puzzle) => edits.setApart(puzzle, checked));
    });
    app.game.on("load", () => this.#show());
    app.text.addEventListener("change", () => this.#showUndo());
  }

  /** Does something with the puzzle once every edit is in it, unless it has a fault to show. */
  whenPlayable(action) {
    const app = this.#app;
    this.#inTurn(async () => {
      if (!(await app.text.catchUp({ pointsAtMistake: true }))) return;
      if (app.game.puzzle.goal.length) return action();
      if (!app.isEditing) await this.#enter();
      byId("tools").querySelector("[value=goal]").checked = true;
      setText("tool-help", `The puzzle needs a goal first. ${TOOLS.goal.help}`);
    });
  }

  /** The gesture that begins at a point, or null if the tool has nothing to do there. */
  beginStroke(point) {
    const { stage, game } = this.#app;
    const first = cellUnder(point);
    const tool = this.#tool;
    const begin = (puzzle) => tool.begin(puzzle, first, this.#choices);
    const stroke = isOnBoard(game.puzzle, first.row, first.col) && begin(game.puzzle);
    if (!stroke) return null;
    const trail = [first];
    const sketch = () => {
      const { cells, color } = stroke(trail);
      stage.update({ marks: sketchMarks(cells, color) });
    };
    sketch();
    return {
      move(to) {
        const { length } = trail;
        extend(trail, cellUnder(to));
        if (trail.length > length) sketch();
      },
      // The stroke is made anew, since an earlier one may have changed the puzzle meanwhile.
      end: () =>
        this.#apply((puzzle) => {
          const edited = begin(puzzle)?.(trail).edit();
          const setsApart = tool === TOOLS.goal && byId("apart").checked;
          return edited && setsApart ? edits.setApart(edited, true) : edited;
        }),
      cancel: () => stage.update({ marks: null }),
    };
  }

  get #tool() {
    return { ...TOOLS, ...RULE_TOOLS }[byId("tools").querySelector(":checked").value];
  }

  async #enter() {
    this.#earlier = [];
    this.#choices.reset();
    this.#explainTool();
    // What was typed before is a new puzzle, and no edit of the old one.
    await this.#app.text.catchUp({ pointsAtMistake: false });
    await this.#app.setEditing(true);
  }

  #finish() {
    this.whenPlayable(() => this.#app.setEditing(false));
  }

  #undo() {
    const app = this.#app;
    if (app.text.isAhead) return app.text.revert();
    return this.#earlier.length && app.open(this.#earlier.pop(), AS_EDIT);
  }

  #resize() {
    const sides = [byId("rows"), byId("columns")];
    if (!sides.every((side) => side.reportValidity())) return;
    const [height, width] = sides.map((side) => side.valueAsNumber);
    this.#apply((puzzle) => edits.resize(puzzle, height, width));
  }

  #apply(edit) {
    const app = this.#app;
    this.#inTurn(async () => {
      const { origin, puzzle } = app.source;
      const edited = edit(await namedApart(puzzle));
      if (edited && (await app.open({ drawn: edited }, AS_EDIT))) this.#earlier.push(origin);
      app.stage.update({ marks: null });
    });
  }

  #inTurn(work) {
    this.#queue = this.#queue
      .then(work)
      .catch(reportError)
      .then(() => this.#show());
  }

  #explainTool() {
    setText("tool-help", this.#tool.help);
    this.#choices.show();
  }

  #show() {
    const { puzzle } = this.#app.game;
    for (const [id, side] of [
      ["rows", puzzle.height],
      ["columns", puzzle.width],
    ]) {
      if (document.activeElement !== byId(id)) byId(id).value = side;
    }
    byId("locked").checked = puzzle.axisLocked;
    if (puzzle.goal.length) byId("apart").checked = isApart(puzzle);
    this.#showUndo();
    this.#choices.show();
  }

  #showUndo() {
    const { isEditing, text } = this.#app;
    setEnabled("edit-undo", this.#earlier.length > 0 || (isEditing && text.isAhead));
  }
}
