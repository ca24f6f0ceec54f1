// What the users of IndexedDB share.

export const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** `create` gets a database that is new. A browser that refuses storage gives null. */
export async function openDatabase(name, create) {
  try {
    const request = indexedDB.open(name);
    request.onupgradeneeded = () => create(request.result);
    return await resultOf(request);
  } catch {
    return null;
  }
}

/** Keeps the latest `most` entries of the stores, by the last store's index "time". */
export async function forgetOldest(stores, most) {
  const keys = await resultOf(stores.at(-1).index("time").getAllKeys());
  for (const key of keys.slice(0, -most)) stores.forEach((store) => store.delete(key));
}
