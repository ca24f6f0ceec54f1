// The cards of the library and of a pack's levels.

import { Stage } from "../board/stage.js";
import { byId, html } from "../dom.js";
import { counted, UNITS } from "../words.js";

/** A place for a small picture, with a text that stands in until `drawIn` fills it. */
export const pictureFrame = (text = "") =>
  html("span", { class: "picture", "aria-hidden": true }, text);

export const drawIn = (frame, puzzle) => new Stage(frame).load(puzzle, "preview");

/** A level has one metric that counts. On any other puzzle, either counter may be perfect. */
export const metricThatCounts = (perfect, metric) =>
  (metric ? [metric] : ["moves", "steps"]).find((it) => perfect.includes(it));

/** A tick for a puzzle that was won, or a star if nobody could do better. */
export function medal(best, metric = null) {
  if (!best) return [];
  const isPerfect = metricThatCounts(best.perfect, metric);
  return [byId(isPerfect ? "medal-perfect" : "medal-won").content.cloneNode(true)];
}

export const bestInWords = (best, metric = "moves") =>
  `Your best: ${counted(best[metric], UNITS[metric])}`;

/** A bar that shows how many of a pack's levels are won. */
export const wonBar = (won, total) =>
  html("progress", { value: won, max: total, "aria-hidden": true });

export const card = (attributes, ...content) =>
  html("button", { type: "button", class: "entry", ...attributes }, ...content);
