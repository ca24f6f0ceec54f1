// The celebration.

import { announce, byId, html, onPress, prefersStillness, setText } from "../dom.js";
import { bestInWords, metricThatCounts } from "../levels/cards.js";
import { hasSeveral } from "../model/packs.js";
import { UNITS, counted } from "../words.js";

const CONFETTI = 90;
const HUES = 7;

function throwConfetti() {
  const between = (low, high) => low + Math.random() * (high - low);
  const { width, height } = byId("confetti").getBoundingClientRect();
  for (let count = 0; count < CONFETTI; count++) {
    const scrap = html("i");
    scrap.style.background = `var(--hue-${count % HUES}-face)`;
    const [across, up, spin] = [
      between(-0.5, 0.5) * width,
      between(0.4, 1) * height,
      between(-4, 4),
    ];
    const at = (x, y, turns) => `translate(${x}px, ${y}px) rotate3d(1, 0.6, 0.8, ${turns}turn)`;
    const flight = [
      { transform: at(0, 0, 0), easing: "cubic-bezier(0.1, 0.8, 0.4, 1)" },
      { transform: at(0.8 * across, -up, spin / 3), opacity: 1, offset: 0.3, easing: "ease-in" },
      { transform: at(across, -0.1 * up, spin), opacity: 0 },
    ];
    byId("confetti").append(scrap);
    scrap.animate(flight, between(1800, 3000)).onfinish = () => scrap.remove();
  }
}

const fewestIn = (counts, shortest) =>
  Object.keys(shortest).filter((metric) => counts[metric] === shortest[metric]);

function verdict(counts, { shortest, inWords: length }, metric) {
  const { steps, bySolver, byHint } = counts;
  if (steps === 0) return ["Solved already", "This level starts at its goal."];
  if (bySolver) return ["Solved", `${length} Can you do it unaided?`];
  const perfect = metricThatCounts(fewestIn(counts, shortest), metric);
  if (perfect && byHint) return ["You did it!", `${length} Can you match that by hand?`];
  if (perfect) return ["Perfect!", `${length} Nobody can do it in fewer ${UNITS[perfect]}s.`];
  const unit = metric ?? "moves";
  const best = shortest[unit] ? ` It can be done in ${counted(shortest[unit], UNITS[unit])}.` : "";
  return ["You did it!", length + best];
}

export function connectWin(app) {
  const { game, stage, counters, records } = app;
  let wasWon = false;

  /** A level that starts at its goal has nothing to play, and must not hold up its pack. */
  function isWon() {
    const { track, puzzle, position } = game;
    const isBegun = track.cursor > 0 || hasSeveral(app.source.pack);
    return isBegun && !app.isEditing && puzzle.goal.length > 0 && position.isSolved;
  }

  /** Only a win in which the solver made no step counts, and it is perfect only if no hint did. */
  function record() {
    const [{ key }, { counts }] = [app.source, game.track];
    if (!key || counts.bySolver) return;
    records.addWin(key, counts, counts.byHint ? [] : fewestIn(counts, counters.shortest));
    game.tell("record");
  }

  function footnote() {
    const { pack, key, metric } = app.source;
    const [best, total] = [records.best(key), pack?.levels.length];
    const unit = metric ?? "moves";
    if (best?.[unit] < game.track.counts[unit]) return `${bestInWords(best, unit)}.`;
    const isAllWon = hasSeveral(pack) && records.countWon(pack) === total;
    return isAllWon ? `You have won all ${counted(total, "level")}.` : "";
  }

  function describe() {
    const { pack, level, metric } = app.source;
    const total = pack?.levels.length;
    const [heading, detail] = verdict(game.track.counts, counters, metric);
    record();
    setText("win-heading", heading);
    setText("win-detail", detail);
    setText("win-note", footnote());
    byId("again").hidden = game.track.cursor === 0;
    byId("next-level").hidden = !(level < total);
    byId("all-levels").hidden = !hasSeveral(pack) || level < total;
    return `${heading} ${detail}`;
  }

  function show({ cause }) {
    const isNow = isWon();
    const isNews = isNow && !wasWon && cause !== undefined;
    const words = isNow && describe();
    if (isNews) announce(words);
    if (isNews && cause !== "scrubber" && !prefersStillness()) throwConfetti();
    byId("win").hidden = !isNow || (!isNews && cause !== undefined && byId("win").hidden);
    if (isNews && cause === "key") byId("next-level").focus();
    stage.element.classList.toggle("won", isNow);
    wasWon = isNow;
  }

  game.on("load move", show);
  // A quick player may win before the search for the best possible has ended.
  game.on("best", () => isWon() && describe());
  onPress("again", () => game.reset());
  onPress("win-close", () => (byId("win").hidden = true));
}
