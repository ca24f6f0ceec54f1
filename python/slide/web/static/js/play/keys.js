// Playing by keyboard: arrows slide the chosen piece, and with Shift they choose another.

import { announce, byId } from "../dom.js";
import { cellsOf } from "../model/edits.js";
import { ARROWS, boxOf, placeOf, pointOf } from "../model/grid.js";
import { hasOneBlank } from "../model/tiles.js";
import { doorName, pieceAtPlace } from "../words.js";

// Each presses the button with this id.
const LETTERS = {
  h: "hint",
  n: "next",
  p: "previous",
  u: "undo",
  l: "level-list",
  "[": "level-before",
  "]": "level-after",
};

function middleOf(position, piece) {
  const { row, col } = pointOf(position.puzzle, position.places[piece]);
  const { left, height, width } = boxOf(position.kindOf(piece));
  return { row: row + height / 2, col: col + left + width / 2 };
}

/** The nearest piece in a direction, preferring one straight ahead; or else the piece itself. */
function neighbour(position, piece, direction) {
  const from = middleOf(position, piece);
  let best = { piece, distance: Infinity };
  position.places.forEach((_, other) => {
    const { row, col } = middleOf(position, other);
    const ahead = (row - from.row) * direction.row + (col - from.col) * direction.col;
    const aside = Math.abs((row - from.row) * direction.col + (col - from.col) * direction.row);
    const distance = ahead + 2 * aside;
    if (ahead > 0 && distance < best.distance) best = { piece: other, distance };
  });
  return best.piece;
}

function doorInTheWay(position, piece, direction) {
  const { puzzle, places } = position;
  const { row, col } = pointOf(puzzle, places[piece]);
  const ahead = { ...puzzle.pieces[piece], row: row + direction.row, col: col + direction.col };
  const door = cellsOf(puzzle, ahead).find((cell) => position.isShut(cell, piece));
  return door ? `: that is a ${doorName(puzzle, door)}` : "";
}

function shortcut({ key, ctrlKey, metaKey, shiftKey, altKey }, isEditing) {
  const letter = key.toLowerCase();
  // Many keyboards need Option for a bracket, or AltGr, which may come as Ctrl and Alt.
  if (altKey && (metaKey || (key !== "[" && key !== "]"))) return null;
  if (altKey || (!ctrlKey && !metaKey)) return isEditing ? null : LETTERS[letter];
  if (letter === "z" && !shiftKey) return isEditing ? "edit-undo" : "undo";
  return !isEditing && (letter === "z" || letter === "y") ? "redo" : null;
}

export function connectKeys(app) {
  const { game, stage } = app;

  function choose(piece) {
    const place = game.position.places[piece];
    stage.view.focus(piece);
    stage.view.reveal(pointOf(game.puzzle, place));
    stage.update({ selected: piece });
    // In SVG the piece has the focus, and so is read out already.
    if (stage.view.camera) announce(pieceAtPlace(game.puzzle, piece, place));
  }

  function slide(piece, direction) {
    const { position, puzzle } = game;
    const from = position.places[piece];
    const to = position.step(piece, pointOf(puzzle, from), direction);
    if (to) game.play(piece, [from, placeOf(puzzle, to)], "key");
    else announce(`It cannot go ${direction.name}${doorInTheWay(position, piece, direction)}.`);
  }

  stage.element.addEventListener("focusin", ({ target }) => {
    if (target.dataset.piece) stage.update({ selected: Number(target.dataset.piece) });
  });

  stage.element.addEventListener("keydown", (event) => {
    const direction = ARROWS[event.key];
    if (!direction || app.isEditing || event.altKey || event.ctrlKey || event.metaKey) return;
    if (hasOneBlank(game.puzzle) && !event.shiftKey) return;
    event.preventDefault();
    const { selected, held } = stage.scene;
    if (held !== null || !game.puzzle.pieces.length) return;
    if (selected === null) choose(0);
    else if (event.shiftKey) choose(neighbour(game.position, selected, direction));
    else slide(selected, direction);
  });

  document.addEventListener("keydown", (event) => {
    document.body.classList.remove("pointing");
    if (event.target.closest("textarea, select, dialog, input[type=number]")) return;
    const id = shortcut(event, app.isEditing);
    if (!id) return;
    event.preventDefault();
    byId(id).click();
  });
  document.addEventListener("pointerdown", () => document.body.classList.add("pointing"));
}
