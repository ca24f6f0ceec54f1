// Whether the puzzle in the editor can be solved, and in how many moves.

import { search } from "../api.js";
import { byId, html } from "../dom.js";
import { counted, sentence } from "../words.js";

// A search for each of several quick strokes would only keep the server busy.
const PAUSE = 200;

function say(tone, heading, detail = "") {
  byId("solvable").dataset.tone = tone;
  byId("solvable").replaceChildren(html("strong", {}, heading), " ", html("span", {}, detail));
}

function sayAnswer({ status, reason, length, optimal, least }) {
  if (status === "unsolvable") return say("unsolvable", "No solution.", sentence(reason));
  if (status === "stopped") {
    return say("stopped", "Undecided.", "A short search found no solution. There may still be one.");
  }
  const moves = counted(length.moves, "move");
  if (length.moves === 0) return say("stopped", "Solved already.", "The board starts at its goal.");
  if (optimal === "moves") return say("good", `Solvable in ${moves}.`, "Proved shortest.");
  const bound = least?.moves > 1 ? ` It takes at least ${counted(least.moves, "move")}.` : "";
  say("good", `Solvable in at most ${moves}.`, `Not proved shortest.${bound}`);
}

export function connectVerdict(app) {
  let [timer, control] = [0, null];

  async function judge({ text, format }) {
    const { signal } = (control = new AbortController());
    const answer = await search("judge", { text, format }, signal).catch((error) => ({ error }));
    if (signal.aborted) return;
    if (answer.error) say("stopped", "Undecided.", sentence(answer.error.message));
    else sayAnswer(answer);
  }

  /** What was said is taken back at once, so that it never stands beside another puzzle. */
  function refresh() {
    clearTimeout(timer);
    control?.abort();
    if (!app.isEditing) return;
    const { source, text } = app;
    if (text.isFaulty) return say("error", "The text has a mistake.", "Mend it, or press Undo edit.");
    if (text.failure) return say("stopped", "Undecided.", sentence(text.failure.message));
    if (text.isAhead) return say("plain", "Checking…");
    if (!source.puzzle.goal.length) {
      return say("plain", "No goal yet.", "Use the Goal tool to show where a piece must end.");
    }
    say("plain", "Checking…");
    timer = setTimeout(judge, PAUSE, source);
  }

  app.game.on("load", refresh);
  app.text.addEventListener("change", refresh);
}
