// The backend of `slide play`. page.js says what a backend has.

import { ask, search } from "./api.js";
import { keepRequest, keptRequest } from "./levels/opened.js";

const NOT_FOUND = 404;

export class Server {
  hasEngine = true;
  #packs = new Map();

  static async open() {
    return Object.assign(new Server(), { setup: await ask("setup") });
  }

  /** A text or a file of many puzzles gives only its `pack`. */
  load({ library, drawn, text, format, title }, isOne) {
    if (library) return ask("bundled", { name: library });
    if (drawn) return ask("write", { puzzle: drawn });
    return this.read("read", { text, format, title, orPack: !isOne });
  }

  /** A request that may open a pack. It is kept, since the server forgets packs when it ends. */
  async read(name, body) {
    const answer = await ask(name, body);
    if (answer.pack) {
      this.#packs.set(answer.pack.id, answer.pack);
      await keepRequest(answer.pack.id, { name, body });
    }
    return answer;
  }

  async pack(id) {
    if (!this.#packs.has(id)) this.#packs.set(id, await this.#askOf(id, "pack"));
    return this.#packs.get(id);
  }

  level({ id }, level) {
    return this.#askOf(id, "level", { level });
  }

  previews({ id }, first, count) {
    return this.#askOf(id, "previews", { first, count });
  }

  search(name, { source: { text, format }, stepsBack: _, ...options }, signal, onProgress) {
    return search(name, { text, format, ...options }, signal, onProgress);
  }

  hurry(name) {
    return ask("hurry", { search: name });
  }

  async #askOf(pack, name, fields = {}) {
    try {
      return await ask(name, { pack, ...fields });
    } catch (refusal) {
      const request = refusal.status === NOT_FOUND && (await keptRequest(pack));
      if (!request) throw refusal;
      await ask(request.name, request.body);
      return ask(name, { pack, ...fields });
    }
  }
}
