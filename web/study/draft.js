// What the learner has typed or chosen for one activity. It stays in this browser, and every tab shows the same one.

import { onStoredChange, readStored, writeStored } from "../common/storage.js";

const MAX_SET_ASIDE = 10;

const nameOf = (key, blockId) => `draft.${key}.${blockId}`;

/** Returns the text that was written for this activity and never sent, if there is any. */
export function unsentText(key, block, attempts) {
  const { answer } = readStored(nameOf(key, block.id), {});
  const isKnown = answer === block.starterCode || attempts.some((attempt) => attempt.answer === answer);
  return answer?.trim() && !isKnown ? answer : null;
}

/** Puts other text in a draft's place. What was there is set aside, unless it is only the starter code. */
export function replaceDraftText(key, block, answer, current) {
  const stored = readStored(nameOf(key, block.id), {});
  const versions = [current ?? stored.answer, ...(stored.setAside ?? [])];
  const worthKeeping = versions.filter((text) => text?.trim() && text !== answer && text !== block.starterCode);
  const setAside = [...new Set(worthKeeping)].slice(0, MAX_SET_ASIDE);
  writeStored(nameOf(key, block.id), { ...stored, answer, setAside });
}

/** Starts from what was saved here, else from the last attempt (from another device, say), else from the starter. */
export function openDraft(key, block, lastAttempt, signal) {
  const name = nameOf(key, block.id);
  const listeners = [];
  function reload() {
    Object.assign(draft, readStored(name, {}));
    for (const listener of listeners) listener();
  }
  const draft = {
    answer: lastAttempt?.answer ?? block.starterCode ?? "",
    choice: lastAttempt?.choice,
    choices: lastAttempt?.choices ?? [],
    reasoning: lastAttempt?.reasoning ?? "",
    confidence: lastAttempt?.confidence,
    setAside: [],
    ...readStored(name, {}),

    /** Stores what the learner has just changed in a control. */
    save(change) {
      Object.assign(draft, change);
      writeStored(name, { ...readStored(name, {}), ...change });
    },

    replaceText(answer) {
      replaceDraftText(key, block, answer, draft.answer);
      reload();
    },

    /** Calls `show` now, and whenever the draft changes other than through its controls. */
    bind(show) {
      listeners.push(show);
      show();
    },
  };
  onStoredChange(name, reload, signal);
  return draft;
}
