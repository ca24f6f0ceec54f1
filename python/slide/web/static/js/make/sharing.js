// Save and Share.

import { fragmentFor } from "../address.js";
import { ask, search } from "../api.js";
import { byId, html, onPress, setEnabled, setText } from "../dom.js";
import { sentence } from "../words.js";

// Long enough for any browser to have begun the download.
const KEEP_FILE = 60_000;
const LONGEST_STEM = 60;

/** Gives the file's name. It has no character that a shell or Slide's `FILE#3` would mind. */
function download(title, suffix, text) {
  const words = [...(title ?? "").toLowerCase().replace(/\.(jsonl?|txt|csv)$/, "")]
    .slice(0, LONGEST_STEM).join("").match(/[\p{L}\p{M}\p{N}]+/gu);
  const name = `${words?.join("-") ?? "puzzle"}.${suffix}`;
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE);
  return name;
}

export function connectSharing(app) {
  const dialog = byId("share-dialog");
  const nameField = byId("share-name");
  let control = null;

  async function save() {
    const { text, format } = app.source;
    try {
      const file = await ask("save", { text, format, title: app.name });
      setText("tool-help", `Saved as ${download(app.name, file.suffix, file.text)}.`);
    } catch (error) {
      setText("tool-help", sentence(error.message));
    }
  }

  async function showLink() {
    const { text, format, name, origin } = app.source;
    const fragment = await fragmentFor({ text, format, title: name, caption: origin.caption });
    if (name === app.source.name) byId("share-link").value = new URL(fragment, location.href);
  }

  async function share() {
    nameField.value = app.name ?? "";
    nameField.placeholder = app.source.puzzle.name || "Your puzzle";
    setText("share-status", "");
    await showLink();
    dialog.showModal();
  }

  async function downloadGame() {
    const { signal } = (control = new AbortController());
    const [{ text, format }, title] = [app.source, app.name];
    setEnabled("share-game", false);
    setText("share-status", "Making the game…");
    try {
      const { page, notes } = await search("export", { text, format, title }, signal);
      setText("share-status", [`Saved as ${download(title, "html", page)}.`, ...notes].join(" "));
    } catch (error) {
      if (!signal.aborted) setText("share-status", sentence(error.message));
    }
    setEnabled("share-game", true);
  }

  async function copyLink() {
    byId("share-link").select();
    try {
      await navigator.clipboard.writeText(byId("share-link").value);
      setText("share-status", "The link is copied.");
    } catch {
      setText("share-status", "The browser did not allow copying. The link is selected.");
    }
  }

  onPress("edit-save", () => app.editor.whenPlayable(save));
  for (const id of ["edit-share", "share"]) onPress(id, () => app.editor.whenPlayable(share));
  onPress("share-game", downloadGame);
  onPress("share-copy", copyLink);
  nameField.addEventListener("input", () => {
    app.rename(nameField.value.trim());
    showLink();
  });
  dialog.addEventListener("close", () => control?.abort());
  // Back may open another puzzle behind the dialog.
  app.game.on("load", () => dialog.close());
}
