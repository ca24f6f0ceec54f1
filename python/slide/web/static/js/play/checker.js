// Checking a written solution, and laying its moves on the board.

import { ask, search } from "../api.js";
import { fromBase64 } from "../bytes.js";
import { byId, html, onPress, setText } from "../dom.js";
import { hasOneBlank } from "../model/tiles.js";
import { counted, sentence } from "../words.js";

const lengthInWords = ({ moves, steps }) => `${counted(moves, "move")}, ${counted(steps, "step")}`;

function say(tone, heading, ...details) {
  byId("verdict").dataset.tone = tone;
  byId("verdict").replaceChildren(html("strong", {}, heading), ...details);
}

function sayVerdict({ valid, isIllegal, reason, length, whole, notes }) {
  const remarks = notes.map((note) => ` ${note}`);
  const total = lengthInWords(whole ?? length);
  if (valid) say("good", "It reaches the goal.", `${total}.`, ...remarks);
  else if (isIllegal) say("error", "It breaks the rules.", sentence(reason), ...remarks);
  else say("stopped", "It does not reach the goal.", `Every move is legal: ${total}.`, ...remarks);
}

function sayClaim({ status, reason, length }) {
  if (status === "unsolvable") say("good", "Right: there is no solution.", sentence(reason));
  else if (status === "solved") say("error", "There is a solution.", `One takes ${lengthInWords(length)}.`);
  else say("stopped", "The claim could not be tested.", sentence(reason));
}

function sayMistake({ message, line, excerpt }) {
  const shown = excerpt ? [html("pre", {}, excerpt.replace(/^ {4}/gm, ""))] : [];
  say("error", "It cannot be read.", sentence((line ? `Line ${line}: ` : "") + message), ...shown);
}

export function connectChecker(app) {
  const [dialog, form] = [byId("check-dialog"), byId("checker")];
  let [control, checked] = [null, null];

  function forget() {
    control?.abort();
    checked = null;
    byId("watch").hidden = true;
    byId("verdict").replaceChildren();
  }

  async function check(signal) {
    const { text, format, puzzle } = app.source;
    const directions = form.elements.directions.value || null;
    const answer = await ask("check", { text, format, solution: byId("written").value, directions });
    if (signal.aborted) return;
    if (answer.isClaim) {
      const places = puzzle.pieces.map(({ row, col }) => [row, col]);
      const result = await search("solve", { text, format, places }, signal);
      if (!signal.aborted) sayClaim(result);
      return;
    }
    sayVerdict(answer);
    checked = answer;
    setText("watch", answer.valid ? "Play it from the start" : "Show where it ends");
    byId("watch").hidden = !answer.slides;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    forget();
    const { signal } = (control = new AbortController());
    say("plain", "Checking…");
    check(signal).catch((error) => signal.aborted || sayMistake(error));
  });

  onPress("watch", () => {
    const [{ game, player }, { valid, length, whole, slides }] = [app, checked];
    dialog.close();
    app.revealBoard();
    game.reset();
    const how = { length, whole: whole ?? undefined, optimal: null, asked: null, unit: "moves" };
    if (!valid) return game.follow(fromBase64(slides));
    game.attach(fromBase64(slides), how);
    player.start();
  });

  onPress("check", () => {
    byId("whose").hidden = !hasOneBlank(app.game.puzzle);
    dialog.showModal();
  });
  form.addEventListener("input", forget);
  dialog.addEventListener("close", forget);
  app.game.on("load", forget);
}
