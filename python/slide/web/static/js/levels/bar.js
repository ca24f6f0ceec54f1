// Where one is in a pack, the way to the levels beside it, and the player's best.

import { announce, byId, onPress, setEnabled, setText } from "../dom.js";
import { hasSeveral } from "../model/packs.js";
import { number } from "../words.js";
import { bestInWords, medal } from "./cards.js";

export function connectLevelBar(app) {
  async function go(by) {
    // What has the focus is about to go, and the keyboard would have to find the board again.
    const isKeyed = !document.body.classList.contains("pointing") &&
      document.activeElement.closest(".table");
    if (!(await app.open({ pack: app.source.pack.id, level: app.source.level + by }))) return;
    announce(`${byId("level-place").textContent}: ${app.name}.`);
    if (isKeyed && app.game.puzzle.pieces.length) app.stage.view.focus(0);
  }

  function show() {
    const { pack, level, key, metric } = app.source;
    const total = pack?.levels.length;
    document.body.classList.toggle("in-pack", hasSeveral(pack));
    setEnabled("level-list", hasSeveral(pack));
    setEnabled("level-before", level > 1);
    setEnabled("level-after", level < total);
    if (!hasSeveral(pack)) return;
    const best = app.records.best(key);
    setText("level-place", `Level ${number(level)} of ${number(total)}`);
    setText("level-best", best ? bestInWords(best, metric) : pack.title);
    byId("level-medal").replaceChildren(...medal(best, metric));
  }

  onPress("level-before", () => go(-1));
  onPress("level-after", () => go(1));
  onPress("next-level", () => go(1));
  for (const id of ["level-list", "all-levels"]) onPress(id, () => app.levels.show(app.source.pack));
  app.game.on("load record", show);
}
