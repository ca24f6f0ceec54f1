// What the panels share: the puzzle that is open, the game on it, and the stage.

import { fragmentFor } from "./address.js";
import { Stage } from "./board/stage.js";
import { byId, setText } from "./dom.js";
import { Game } from "./model/game.js";
import { hasSeveral } from "./model/packs.js";
import { number } from "./words.js";

function setAddress(isNewPage, state, fragment) {
  try {
    const address = fragment || location.href.split("#")[0];
    history[isNewPage ? "pushState" : "replaceState"](state, "", address);
  } catch {
    // A viewer of mail or files may show an exported game without an address of its own.
  }
}

/** `fileName` stands in for a puzzle that has no name of its own. */
function nameOf({ entry, puzzle, pack, level }, { title, fileName }) {
  if (!pack) return entry?.title || title || puzzle.name || fileName || null;
  return pack.levels[level - 1].name ?? (hasSeveral(pack) ? `Level ${number(level)}` : pack.title);
}

/** The address of a text holds its name too, unless the text itself does. */
function setName(source, name) {
  source.name = name;
  if (source.origin.text === undefined) return;
  source.origin = { ...source.origin, title: name === source.puzzle.name ? null : name };
}

export class App {
  game = new Game();
  stage = new Stage(byId("stage"));
  isEditing = false;
  /**
   * The `puzzle`, its `text`, `format` and `name`, and the `origin` that opens it again. It may have a
   * library `entry`, a `pack` with its `level` and `metric`, and a `key` for the player's best.
   */
  source = null;
  /** The text area, which an exported game lacks. */
  text = null;
  #latest = 0;
  #wasEdit = false;

  constructor(backend, saves, records) {
    Object.assign(this, { backend, saves, records });
  }

  /** Edits keep a name. They drop a `caption`, such as "Klotski in 9 moves", which they make false. */
  get name() {
    return this.source.name ?? this.source.origin.caption ?? null;
  }

  /** Without a name, the puzzle has the one in its text. */
  async rename(name) {
    setName(this.source, name || this.source.puzzle.name || null);
    this.#showName();
    const { origin } = this.source;
    const fragment = await fragmentFor(origin);
    if (origin === this.source.origin) setAddress(false, history.state, fragment);
  }

  /**
   * Opens `{library}`, `{pack, level}`, `{text, format, title, notes}` or the editor's `{drawn}`, and
   * resolves to whether it could. A puzzle that cannot be read leaves the board alone, and its text in
   * the text area. Back returns to the puzzle before, and a run of edits counts as one puzzle.
   */
  async open(wanted, { isAfresh, isTyped, isFromAddress, isEdit = isTyped } = {}) {
    const ticket = ++this.#latest;
    const before = this.text?.value;
    // What is typed while the server works must not be lost to its answer.
    const mayRewrite = () => !isTyped && this.text?.value === before;
    try {
      const loaded = await this.#load(wanted, isTyped);
      const isNamedAnew = isTyped && loaded.puzzle.name !== this.source.puzzle.name;
      const keepsName = isEdit && this.isEditing && !isNamedAnew;
      setName(loaded, keepsName ? this.source.name : nameOf(loaded, wanted));
      const { origin, pack, level } = loaded;
      const finding = this.saves.find(loaded.puzzle, loaded.saveKey);
      const [saved, fragment] = await Promise.all([finding, fragmentFor(origin)]);
      if (ticket !== this.#latest) return false;
      const isOther = fragment !== location.hash;
      const isNewPage = this.source && isOther && !isFromAddress && !(isEdit && this.#wasEdit);
      if (isOther || isFromAddress) this.#wasEdit = isEdit;
      setAddress(isNewPage, { notes: origin.notes }, fragment);
      this.source = loaded;
      if (pack) this.records.setLevel(pack, level);
      if (mayRewrite()) this.text?.show(loaded);
      // A text that was written from a file no longer shows what was guessed in reading that.
      this.text?.showNotes([...new Set([...(origin.notes ?? []), ...loaded.notes])]);
      this.#present(saved, isAfresh);
      if (!isEdit) this.revealBoard();
      return true;
    } catch (error) {
      if (ticket !== this.#latest) return false;
      const isShown = wanted.text !== undefined && mayRewrite();
      if (isShown) this.text?.show(wanted);
      this.text?.showMistake(error, isShown, !isEdit);
      return false;
    }
  }

  async setEditing(isEditing) {
    const { source } = this;
    const saved = await this.saves.find(source.puzzle);
    // One puzzle's moves must never be laid on another.
    if (source !== this.source) return this.setEditing(isEditing);
    this.#wasEdit = false;
    this.isEditing = isEditing;
    document.body.classList.toggle("editing", isEditing);
    byId("edit").setAttribute("aria-pressed", isEditing);
    this.#present(saved, false);
    this.revealBoard();
  }

  /** On a phone the board lies above the controls, and scrolls away with the title. */
  revealBoard() {
    const { element } = this.stage;
    if (element.getBoundingClientRect().top < 0) scrollTo(0, 0);
    element.scrollIntoView({ block: "nearest" });
  }

  async #load(wanted, isOne) {
    const { backend, records } = this;
    const loaded = "pack" in wanted
      ? { pack: await backend.pack(wanted.pack) }
      : await backend.load(wanted, isOne);
    const { pack, text, format } = loaded;
    if (!pack) {
      const { library, caption, notes } = wanted;
      return { ...loaded, origin: library ? wanted : { text, format, caption, notes } };
    }
    const level = records.levelIn(pack, wanted.level);
    const origin = { pack: pack.id, level: hasSeveral(pack) ? level : null };
    return { ...(await backend.level(pack, level)), pack, level, origin };
  }

  #showName() {
    const { pack } = this.source;
    const title = this.name ?? "Your puzzle";
    setText("title", title);
    document.title = `${title} · ${hasSeveral(pack) ? pack.title : "Slide"}`;
  }

  #present({ key, progress }, isAfresh) {
    const { puzzle } = this.source;
    this.#showName();
    this.saves.use(key);
    this.game.load(puzzle, isAfresh || this.isEditing ? null : progress);
    if (isAfresh && !this.isEditing) this.saves.save(this.game);
  }
}
