// Bytes as base64.

const CHUNK = 0x8000;

export function toBase64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += CHUNK) {
    text += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  }
  return btoa(text);
}

export function fromBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** A stream of the bytes that were deflated and then written as base64. */
export const inflate = (base64) =>
  new Blob([fromBase64(base64)]).stream().pipeThrough(new DecompressionStream("deflate"));
