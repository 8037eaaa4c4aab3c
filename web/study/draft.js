// What the learner has typed or chosen for one activity. It stays in this browser until they send it.

import { readStored, writeStored } from "../common/storage.js";

const nameOf = (key, block) => `draft.${key}.${block.id}`;

export const savedDraft = (key, block) => readStored(nameOf(key, block), {});

/** Starts from what was saved here, else from the last attempt (from another device, say), else from the starter. */
export function openDraft(key, block, lastAttempt) {
  const draft = {
    answer: lastAttempt?.answer ?? block.starterCode ?? "",
    choice: lastAttempt?.choice,
    reasoning: lastAttempt?.reasoning ?? "",
    confidence: lastAttempt?.confidence,
    ...savedDraft(key, block),
    save(change) {
      Object.assign(draft, change);
      // Only what changed, so that a click in one tab cannot wipe what was written in another.
      writeStored(nameOf(key, block), { ...savedDraft(key, block), ...change });
    },
  };
  return draft;
}
