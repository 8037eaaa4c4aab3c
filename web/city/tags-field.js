// The field for an entity's tags, with a button for each built-in one. It takes others too, as a keeper can add some.

import { optionalField } from "../common/controls.js";
import { h } from "../common/dom.js";
import { setValue } from "../common/storage.js";
import { splitList } from "./format.js";
import { t } from "./strings.js";
import { TAGS, tagName } from "./tags.js";

/** Reads the tags in a field's text. A tag may be typed as the page shows it: "Comida" is `food`. */
export function readTags(text) {
  const isSame = (one, other) => one.localeCompare(other, "en", { sensitivity: "base" }) === 0;
  const toTag = (word) => TAGS.find((tag) => isSame(tag, word) || isSame(tagName(tag), word)) ?? word;
  return [...new Set(splitList(text).map(toTag))];
}

export const formatTags = (tags) => tags.map(tagName).join(", ");

export function renderTagsField(input, help) {
  function toggle(tag) {
    const chosen = readTags(input.value);
    setValue(input, formatTags(chosen.includes(tag) ? chosen.filter((each) => each !== tag) : [...chosen, tag]));
  }

  function markChosen() {
    const chosen = readTags(input.value);
    buttons.forEach((button, index) => (button.ariaPressed = String(chosen.includes(TAGS[index]))));
  }

  const buttons = TAGS.map((tag) => h("button.small", { type: "button", onclick: () => toggle(tag) }, tagName(tag)));
  input.addEventListener("input", markChosen);
  markChosen();
  return h("div.stack.tight", optionalField(t("tags"), input, help), h("div.row.examples", buttons));
}
