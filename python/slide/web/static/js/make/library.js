// Picking a bundled pack or puzzle.

import { ask } from "../api.js";
import { byId, html, onPress, setText } from "../dom.js";
import { card, drawIn, medal, pictureFrame, wonBar } from "../levels/cards.js";
import { counted, number, UNITS } from "../words.js";

const CLASSIC = "klotski";

/** The classic first, then from the easiest up; the sort keeps the rest in order of size. */
const rank = ({ name, shortest, solvable }) =>
  name === CLASSIC ? 0 : (shortest.moves ?? (solvable ? 2e9 : 1e9));

function picture(puzzle, size) {
  const frame = pictureFrame(size);
  if (puzzle) drawIn(frame, puzzle);
  return frame;
}

function puzzleCard({ name, title, height, width, shortest, solvable, puzzle, key }, records) {
  const size = `${height}×${width}`;
  const length = shortest.moves ? counted(shortest.moves, "move") : solvable ? size : "no solution";
  const reading = /^[ -~]*$/.test(title) ? [] : [html("small", {}, name.replaceAll("-", " "))];
  const words = [html("strong", {}, title), ...reading, html("small", {}, length)];
  return card({ value: name }, picture(puzzle, size), ...words, ...medal(records.best(key)));
}

function packCard(pack, records) {
  const { id, title, levels, puzzle, isBundled } = pack;
  const lengths = levels.map(({ length }) => length);
  const isStated = levels.every(({ length, metric }) => length !== null && metric === levels[0].metric);
  const [won, most] = [records.countWon(pack), Math.max(...lengths)];
  const range = isStated
    ? ` of ${number(Math.min(...lengths))} to ${counted(most, UNITS[levels[0].metric])}`
    : "";
  const words = [
    html("strong", { dir: "auto" }, title),
    html("small", {}, counted(levels.length, "level") + range),
    wonBar(won, levels.length),
    html("small", {}, won || !isBundled ? `${number(won)} won` : "Start here"),
  ];
  const last = picture(puzzle, levels.at(-1).size.join("×"));
  return card({ value: id }, last, html("span", {}, ...words));
}

export function connectLibrary(app) {
  const [dialog, packShelf, shelf] = ["library-dialog", "pack-shelf", "shelf"].map(byId);
  let [packs, entries] = [null, null];

  async function show() {
    dialog.showModal();
    try {
      packs = await ask("packs");
      packShelf.replaceChildren(...packs.map((pack) => packCard(pack, app.records)));
      entries ??= (await ask("library")).sort((a, b) => rank(a) - rank(b));
      shelf.replaceChildren(...entries.map((entry) => puzzleCard(entry, app.records)));
    } catch (error) {
      setText("shelf", error.message);
    }
  }

  function onChoice(list, use) {
    list.addEventListener("click", ({ target }) => {
      const entry = target.closest(".entry");
      if (!entry) return;
      dialog.close();
      use(entry.value);
    });
  }

  for (const id of ["library", "another", "easier"]) onPress(id, show);
  onChoice(shelf, (library) => app.open({ library }));
  onChoice(packShelf, (chosen) => app.levels.show(packs.find(({ id }) => id === chosen)));
}
