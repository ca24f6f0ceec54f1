// An exported game: the player, with the levels that its file holds.

import { inflate } from "../bytes.js";
import { byId } from "../dom.js";
import { startPage } from "../page.js";
import { Stored } from "./backend.js";

const stored = new Stored(await new Response(inflate(byId("game").textContent)).json());
await startPage(stored);
