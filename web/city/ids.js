// The ids of entities and residents.

import { h } from "../common/dom.js";
import { t } from "./strings.js";

const MAX_LENGTH = 64;

export function idInput(attributes) {
  const rules = { pattern: "[a-z0-9][a-z0-9_\\-]*", maxlength: MAX_LENGTH, title: t("idHelp") };
  return h("input", { name: "id", autocapitalize: "off", spellcheck: "false", ...rules, ...attributes });
}

/** Turns "Café do Zé" into "cafe-do-ze". A name with no Latin letter or digit is spelled in code points. */
export function idFromName(name) {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain.match(/[a-z0-9]+/g) ?? [...plain.replace(/\s/g, "")].map(codePoint);
  return words.join("-").slice(0, MAX_LENGTH);
}

const codePoint = (character) => character.codePointAt(0).toString(16);
