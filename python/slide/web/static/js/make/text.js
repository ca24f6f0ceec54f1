// The text area, with Reload, Open and the mistakes that the readers find.

import { toBase64 } from "../bytes.js";
import { byId, html, onPress, setText } from "../dom.js";
import { hasSeveral } from "../model/packs.js";
import { sentence } from "../words.js";

// Laying out more than this would stall the page, so the text area is folded away.
const LONGEST_SHOWN = 20_000;
const LARGEST_FILE = 16 * 2 ** 20;
const TYPING_PAUSE = 300;
// The statuses with which the server refuses a text. Any other failure says nothing about it.
const REFUSALS = [413, 422];

/** A text area turns every line end into a line feed. */
const asTyped = (text) => text.replace(/\r\n?/g, "\n");

/** It has the event "change", when the text is typed in or is found to have a mistake. */
export class TextPanel extends EventTarget {
  #app;
  #area = byId("text");
  #typing = 0;
  #failure = null;
  #reading = null;

  constructor(app, formats) {
    super();
    this.#app = app;
    byId("format").append(...formats.map((format) => html("option", {}, format)));
    onPress("reload", () => this.#reload());
    onPress("open", () => byId("files").click());
    byId("files").addEventListener("change", ({ target }) => {
      this.#openFiles([...target.files]);
      target.value = "";
    });
    document.addEventListener("dragover", (event) => event.preventDefault());
    document.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#openFiles([...event.dataTransfer.files]);
    });
    this.#area.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.#reload();
    });
    for (const field of [this.#area, byId("format")]) {
      field.addEventListener("input", () => {
        clearTimeout(this.#typing);
        if (app.isEditing) this.#typing = setTimeout(() => this.#follow(), TYPING_PAUSE);
        this.#failure = null;
        this.dispatchEvent(new Event("change"));
      });
    }
  }

  /** Does it hold another text than the board's? */
  get isAhead() {
    const [{ text, format }, { source }] = [this.#layout, this.#app];
    return text !== asTyped(source.text) || format !== (source.format ?? null);
  }

  /** The error that keeps the board from catching up, if there is one. */
  get failure() {
    return this.isAhead ? this.#failure : null;
  }

  get isFaulty() {
    return REFUSALS.includes(this.failure?.status);
  }

  /** Lets the board catch up with the text, and resolves to whether it could. */
  async catchUp({ pointsAtMistake }) {
    clearTimeout(this.#typing);
    if (!this.isAhead || (await this.#follow())) return true;
    if (pointsAtMistake && this.failure) this.#pointAt(this.failure);
    return false;
  }

  /** Gives up what was typed for the board's own text. */
  revert() {
    return this.#app.open(this.#app.source.origin, { isEdit: true });
  }

  get value() {
    return this.#area.value;
  }

  show({ text, format }) {
    clearTimeout(this.#typing);
    if (this.#area.value !== text) {
      byId("layout").open = text.length <= LONGEST_SHOWN;
      this.#area.value = text;
    }
    byId("format").value = format ?? "";
  }

  showNotes(notes) {
    this.#failure = null;
    this.#area.removeAttribute("aria-invalid");
    byId("mistake").hidden = true;
    byId("notes").replaceChildren(...notes.map((note) => html("li", {}, note)));
  }

  /** With `pointsAtIt`, the faulty line is selected in the text area. */
  showMistake(error, pointsAtIt = false, scrolls = true) {
    const { message, line, excerpt, inGoal } = error;
    const where = line ? `${inGoal ? "Goal, line" : "Line"} ${line}: ` : "";
    this.showNotes([]);
    byId("layout").open = true;
    byId("mistake").hidden = false;
    setText("mistake-cause", sentence(where + message));
    setText("mistake-excerpt", excerpt?.replace(/^ {4}/gm, "") ?? "");
    this.#failure = error;
    if (this.#app.source) this.dispatchEvent(new Event("change"));
    if (pointsAtIt) this.#pointAt(error);
    else if (scrolls) byId("mistake").scrollIntoView({ block: "nearest" });
  }

  #follow() {
    return this.#app.open(this.#layout, { isTyped: true });
  }

  #pointAt({ status, line }) {
    if (REFUSALS.includes(status)) this.#area.setAttribute("aria-invalid", true);
    if (line) this.#select(line);
    byId("mistake").scrollIntoView({ block: "nearest" });
  }

  get #layout() {
    return { text: this.#area.value, format: byId("format").value || null };
  }

  #select(line) {
    const area = this.#area;
    const lines = area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    area.focus();
    area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    area.scrollTop = ((line - 1) / lines.length) * area.scrollHeight - area.clientHeight / 2;
  }

  #reload() {
    clearTimeout(this.#typing);
    const how = { isAfresh: true };
    if (this.isAhead) this.#whileReading("the text", this.#openNew(this.#layout, how));
    else this.#app.open(this.#app.source.origin, how);
  }

  /** A large pack takes seconds. */
  async #whileReading(what, reading) {
    this.#reading = reading;
    setText("reading", `Reading ${what}…`);
    await reading;
    if (this.#reading === reading) setText("reading", "");
  }

  /** A pack shows its list, since the text area holds only the level that is open. */
  async #openNew(wanted, how) {
    const app = this.#app;
    const isOpen = await app.open(wanted, how);
    if (isOpen && hasSeveral(app.source.pack)) app.levels.show(app.source.pack);
  }

  #openFiles(files) {
    if (!files.length) return;
    // Of a pair, the goal is the one that says so, or else the shorter.
    const isGoal = ({ name }) => Number(/goal|final/i.test(name));
    files.sort((a, b) => isGoal(a) - isGoal(b) || b.size - a.size);
    this.#whileReading(files[0].name, this.#readFiles(files));
  }

  async #readFiles(files) {
    try {
      if (files.reduce((sum, { size }) => sum + size, 0) > LARGEST_FILE) {
        throw new Error("that is more than the limit of 16 MiB");
      }
      const encoded = async (file) => toBase64(new Uint8Array(await file.arrayBuffer()));
      const request = {
        files: await Promise.all(files.map(encoded)),
        name: files[0].name,
        format: this.#layout.format,
      };
      const { pack, ...layout } = await this.#app.backend.read("decode", request);
      await this.#openNew(pack ? { pack: pack.id } : { ...layout, fileName: files[0].name });
    } catch (error) {
      error.message = `${error.message} (in ${files[error.inGoal ? 1 : 0].name})`;
      this.showMistake(error);
    }
  }
}
