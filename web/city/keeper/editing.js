// What the desk's lists share for editing and removing a record.

import { actionButton, confirmButton } from "../../common/controls.js";
import { put } from "../../common/dom.js";
import { t } from "./strings.js";

/** Returns only the fields that differ, so that saving never reverts what was changed elsewhere meanwhile. */
export function changedFields(before, after) {
  const isChanged = ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]);
  return Object.fromEntries(Object.entries(after).filter(isChanged));
}

/** Builds the button that opens and closes a form in `place`. `loadForm` reads the record anew, as lists cut long texts. */
export function editButton(place, outcome, loadForm) {
  async function toggle() {
    const isOpen = place.hasChildNodes();
    put(place, !isOpen && (await loadForm()));
    place.querySelector("input")?.focus();
  }
  return actionButton("button.small", t("edit"), outcome, toggle);
}

export function removeButton(question, outcome, remove) {
  const labels = { question, yes: t("yesRemove"), no: t("keep") };
  return confirmButton("button.small.danger", t("remove"), labels, outcome, remove);
}
