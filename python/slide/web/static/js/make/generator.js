// Generating a level of some difficulty, or a random board.

import { ask, search } from "../api.js";
import { byId, onPress, setText } from "../dom.js";
import { counted, sentence } from "../words.js";

const USUAL_OPEN_SHARE = 0.2;

export function connectGenerator(app) {
  const [dialog, form] = [byId("generate-dialog"), byId("generator")];
  const { kind, difficulty, height, width, spaces, mix, seed } = form.elements;
  const { difficulties } = app.backend.setup;
  let control = null;

  function showKind() {
    const ranges = difficulties[kind.value];
    // A disabled field is not validated, so one that is hidden cannot hold the form up.
    Object.assign(byId("by-difficulty"), { hidden: !ranges, disabled: !ranges });
    Object.assign(byId("by-size"), { hidden: Boolean(ranges), disabled: Boolean(ranges) });
    for (const input of ranges ? difficulty : []) {
      input.parentElement.querySelector("small").textContent = ranges[input.value].join("–");
    }
  }

  async function level(seed, signal) {
    const request = { preset: kind.value, difficulty: difficulty.value, seed };
    const name = form.querySelector("[name=kind]:checked").parentElement.textContent.trim();
    const { text, format, moves } = await search("design", request, signal);
    return { text, format, caption: `${name} in ${counted(moves, "move")}, seed ${seed}` };
  }

  async function board(seed, signal) {
    const numbers = [height, width, spaces].map((input) => [input.name, input.valueAsNumber]);
    const caption = `Random ${height.value}×${width.value}, seed ${seed}`;
    const request = { ...Object.fromEntries(numbers), mix: mix.value, seed };
    return { ...(await ask("generate", request, signal)), caption };
  }

  onPress("generate", () => dialog.showModal());
  for (const input of kind) input.addEventListener("change", showKind);
  showKind();
  const suggestSpaces = () => {
    spaces.disabled = mix.value === "numbered";
    spaces.value = spaces.disabled ? 1 : Math.ceil(height.value * width.value * USUAL_OPEN_SHARE);
  };
  for (const side of [height, width]) side.addEventListener("input", suggestSpaces);
  mix.addEventListener("change", () => {
    if (spaces.disabled || mix.value === "numbered") suggestSpaces();
  });
  // Closing the dialog meanwhile is a change of mind.
  dialog.addEventListener("close", () => {
    control?.abort();
    setText("generator-status", "");
  });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    control?.abort();
    const { signal } = (control = new AbortController());
    setText("generator-status", "Generating…");
    try {
      const used = seed.value ? seed.valueAsNumber : Math.floor(Math.random() * 1e6);
      const made = await (kind.value in difficulties ? level : board)(used, signal);
      if (signal.aborted) return;
      await app.open(made);
      dialog.close();
    } catch (error) {
      if (!signal.aborted) setText("generator-status", sentence(error.message));
    }
  });
}
