// Gives a request an id that lasts until it is known to have arrived, through reloads and across tabs.
// The server stores a request with a known id only once, so sending it again is always safe.

import { readStored, removeStored, writeStored } from "../common/storage.js";

export function pendingRequest(name) {
  const storedAs = `pending.${name}`;
  const read = () => readStored(storedAs, null);
  return {
    /** Returns `{ requestId, content }`, or null. */
    read,
    clear: () => removeStored(storedAs),

    /** Returns the id of the pending request if this is the same content, and otherwise starts a new one. */
    idFor(content) {
      if (read()?.content !== content) writeStored(storedAs, { requestId: randomId(), content });
      return read().requestId;
    },
  };
}

// crypto.randomUUID() is missing from pages served over plain http.
const randomId = () =>
  crypto.getRandomValues(new Uint32Array(5)).reduce((id, part) => id + part.toString(16).padStart(8, "0"), "");
