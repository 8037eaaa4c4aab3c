// What the desk's lists share for editing and removing a record.

import { actionButton, confirmButton } from "../../common/controls.js";
import { put } from "../../common/dom.js";
import { t } from "./strings.js";

/** Returns only the fields that differ, so that saving never reverts what was changed elsewhere meanwhile. */
export function changedFields(before, after) {
  const isChanged = ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]);
  return Object.fromEntries(Object.entries(after).filter(isChanged));
}

/** Builds a button that opens and closes `place`. `load` reads the record anew, because lists cut long texts. */
export function toggleButton(label, place, outcome, load) {
  async function toggle() {
    const isOpen = place.hasChildNodes();
    put(place, !isOpen && (await load()));
    place.querySelector("input")?.focus();
  }
  const button = actionButton("button.small", label, outcome, toggle);
  const markState = () => (button.ariaExpanded = String(place.hasChildNodes()));
  new MutationObserver(markState).observe(place, { childList: true });
  markState();
  return button;
}

export function removeButton(question, outcome, remove) {
  const labels = { question, yes: t("yesRemove"), no: t("keep") };
  return confirmButton("button.small.danger", t("remove"), labels, outcome, remove);
}
