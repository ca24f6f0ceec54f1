// The requests that opened the latest packs, so that their addresses outlive the server.

import { forgetOldest, openDatabase, resultOf } from "../database.js";

const MOST_PACKS = 8;
const STORE = "requests";

let opening = null;

async function store(mode) {
  opening ??= openDatabase("slide-packs-1", (database) => {
    database.createObjectStore(STORE).createIndex("time", "time");
  });
  return (await opening).transaction(STORE, mode).objectStore(STORE);
}

export async function keepRequest(pack, request) {
  try {
    const requests = await store("readwrite");
    requests.put({ ...request, time: Date.now() }, pack);
    await forgetOldest([requests], MOST_PACKS);
  } catch {
    // The pack still plays for as long as the server has it.
  }
}

export const keptRequest = (pack) =>
  store("readonly").then((requests) => resultOf(requests.get(pack))).catch(() => null);
