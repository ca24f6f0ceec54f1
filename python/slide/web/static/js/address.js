// The puzzle in the address: a library name, a pack's level, its text, or its text compressed.

import { inflate, toBase64 } from "./bytes.js";

const LONGEST_PLAIN = 600;
const LARGEST_TEXT = 16 * 2 ** 20;

async function pack(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(packed) {
  const reader = inflate(packed.replaceAll("-", "+").replaceAll("_", "/"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let text = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    text += chunk.value;
    if (text.length > LARGEST_TEXT) throw new RangeError("too large");
  }
  return text;
}

/** The fragment for `{library}`, `{pack, level}` or `{text, format, title, caption}`. */
export async function fragmentFor({ library, pack: id, level, text, format, title, caption }) {
  if (library) return `#${new URLSearchParams({ library })}`;
  if (id !== undefined) {
    // An exported game's one pack has no name, and a lone level needs no number.
    const fields = Object.entries({ pack: id, level }).filter(([, value]) => value);
    return fields.length ? `#${new URLSearchParams(fields)}` : "";
  }
  const fields = text.length > LONGEST_PLAIN ? { packed: await pack(text) } : { text };
  if (format) fields.format = format;
  if (title) fields.title = title;
  else if (caption) fields.caption = caption;
  return `#${new URLSearchParams(fields)}`;
}

/** What `fragmentFor` was given, or null if the address holds no puzzle. */
export async function readAddress() {
  const { library, pack: id, level, text, packed, format, title, caption } = Object.fromEntries(
    new URLSearchParams(location.hash.slice(1)),
  );
  const notes = history.state?.notes;
  if (library) return { library };
  if (id || level) return { pack: id ?? "", level: Number(level) };
  if (text) return { text, format, title, caption, notes };
  if (!packed) return null;
  try {
    return { text: await unpack(packed), format, title, caption, notes };
  } catch {
    throw new Error("The puzzle in this address is damaged. Was the link cut short?");
  }
}
