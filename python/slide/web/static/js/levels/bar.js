// Where one is in a pack, the way to the levels beside it, and the player's best.

import { announce, byId, onPress, setEnabled, setText } from "../dom.js";
import { hasSeveral } from "../model/packs.js";
import { number } from "../words.js";
import { bestInWords, medal } from "./cards.js";

export function connectLevelBar(app) {
  /** The level that is on its way, from which a quick second press goes on. */
  let asked = null;
  const latest = () => asked?.level ?? app.source.level;

  async function go(level) {
    // What has the focus is about to go, and the keyboard would have to find the board again.
    const isKeyed = !document.body.classList.contains("pointing") &&
      document.activeElement.closest(".table");
    const wanted = (asked = { pack: app.source.pack.id, level });
    showSteps();
    const isOpen = await app.open(wanted);
    if (asked === wanted) asked = null;
    showSteps();
    if (!isOpen) return;
    announce(`${byId("level-place").textContent}: ${app.name}.`);
    if (isKeyed && app.game.puzzle.pieces.length) app.stage.view.focus(0);
  }

  function showSteps() {
    setEnabled("level-before", latest() > 1);
    setEnabled("level-after", latest() < app.source.pack?.levels.length);
  }

  function show() {
    const { pack, level, key, metric } = app.source;
    const total = pack?.levels.length;
    document.body.classList.toggle("in-pack", hasSeveral(pack));
    setEnabled("level-list", hasSeveral(pack));
    showSteps();
    if (!hasSeveral(pack)) return;
    const best = app.records.best(key);
    setText("level-place", `Level ${number(level)} of ${number(total)}`);
    setText("level-best", best ? bestInWords(best, metric) : pack.title);
    byId("level-medal").replaceChildren(...medal(best, metric));
  }

  onPress("level-before", () => go(latest() - 1));
  onPress("level-after", () => go(latest() + 1));
  onPress("next-level", () => go(app.source.level + 1));
  for (const id of ["level-list", "all-levels"]) onPress(id, () => app.levels.show(app.source.pack));
  app.game.on("load record", show);
}
