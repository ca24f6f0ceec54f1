// The list of a pack's levels.

import { byId, html, onPress, setEnabled, setText } from "../dom.js";
import { counted, number, sentence, UNITS } from "../words.js";
import { card, drawIn, medal, pictureFrame } from "./cards.js";

// Drawing more at once would stall the page.
const PER_PAGE = 100;

function lengthInWords({ length, metric, isUnsolvable, isUnproved }) {
  if (isUnsolvable) return "no solution";
  if (length === null) return "";
  return `${isUnproved ? "at most " : ""}${counted(length, UNITS[metric])}`;
}

export class LevelList {
  #app;
  #pack = null;
  #dialog = byId("levels-dialog");
  #grid = byId("levels");
  #pages = byId("levels-page");
  #latest = 0;

  constructor(app) {
    this.#app = app;
    this.#pages.addEventListener("change", () => this.#turnTo(this.#pages.selectedIndex));
    onPress("levels-before", () => this.#turnTo(this.#pages.selectedIndex - 1));
    onPress("levels-after", () => this.#turnTo(this.#pages.selectedIndex + 1));
    this.#grid.addEventListener("click", ({ target }) => {
      const entry = target.closest(".entry");
      if (!entry) return;
      this.#dialog.close();
      app.open({ pack: this.#pack.id, level: Number(entry.value) });
    });
  }

  /** Opens at the level that the player was last on. */
  show(pack) {
    const { records } = this.#app;
    const [total, won] = [pack.levels.length, records.countWon(pack)];
    this.#pack = pack;
    setText("levels-heading", pack.title);
    setText("levels-won", `${number(won)} of ${counted(total, "level")} won`);
    Object.assign(byId("levels-progress"), { max: total, value: won });
    const ranges = Array.from({ length: Math.ceil(total / PER_PAGE) }, (_, page) => {
      const [first, last] = [page * PER_PAGE + 1, Math.min((page + 1) * PER_PAGE, total)];
      return html("option", {}, `${number(first)} to ${number(last)}`);
    });
    this.#pages.replaceChildren(...ranges);
    byId("levels-pages").hidden = ranges.length === 1;
    this.#dialog.showModal();
    this.#turnTo(Math.floor((this.#current - 1) / PER_PAGE));
    const current = this.#grid.querySelector("[aria-current]");
    current.focus({ preventScroll: true });
    current.scrollIntoView({ block: "center" });
  }

  get #current() {
    const { source, records } = this.#app;
    return records.levelIn(this.#pack, source.pack?.id === this.#pack.id ? source.level : null);
  }

  #turnTo(page) {
    const first = page * PER_PAGE + 1;
    const levels = this.#pack.levels.slice(first - 1, first - 1 + PER_PAGE);
    const frames = levels.map(() => pictureFrame());
    const current = this.#current;
    this.#pages.selectedIndex = page;
    setEnabled("levels-before", page > 0);
    setEnabled("levels-after", page + 1 < this.#pages.length);
    this.#grid.replaceChildren(
      ...levels.map((level, at) => this.#card(level, first + at, frames[at], current)),
    );
    this.#dialog.scrollTop = 0;
    this.#draw(frames, first);
  }

  #card(level, place, frame, current) {
    const best = this.#app.records.best(level.key);
    const name = level.name ?? `Level ${number(place)}`;
    return card(
      { value: place, title: name, ...(place === current ? { "aria-current": true } : {}) },
      frame,
      html("span", { class: "place" }, number(place)),
      html("strong", { dir: "auto" }, name),
      html("small", {}, lengthInWords(level)),
      ...(best ? [html("small", { class: "own" }, `Your best: ${number(best[level.metric])}`)] : []),
      ...medal(best, level.metric),
    );
  }

  async #draw(frames, first) {
    const [ticket, pack] = [++this.#latest, this.#pack];
    try {
      const puzzles = await this.#app.backend.previews(pack, first, frames.length);
      if (ticket !== this.#latest) return;
      puzzles.forEach((puzzle, at) => {
        if (puzzle) drawIn(frames[at], puzzle);
        else frames[at].append(pack.levels[first - 1 + at].size.join("×"));
      });
    } catch (error) {
      if (ticket === this.#latest) setText("levels-won", sentence(error.message));
    }
  }
}
