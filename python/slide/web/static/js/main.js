// The page of `slide play`: the player, and the panels that need the server.

import { connectCursor } from "./make/cursor.js";
import { Editor } from "./make/editor.js";
import { connectGenerator } from "./make/generator.js";
import { connectLibrary } from "./make/library.js";
import { connectSharing } from "./make/sharing.js";
import { TextPanel } from "./make/text.js";
import { connectVerdict } from "./make/verdict.js";
import { startPage } from "./page.js";
import { connectChecker } from "./play/checker.js";
import { Server } from "./server.js";

const server = await Server.open();

await startPage(server, (app) => {
  app.text = new TextPanel(app, server.setup.formats);
  app.editor = new Editor(app);
  for (const connect of [
    connectCursor,
    connectVerdict,
    connectSharing,
    connectChecker,
    connectLibrary,
    connectGenerator,
  ]) {
    connect(app);
  }
});
