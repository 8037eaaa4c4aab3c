// Finds LaTeX formulas in text, and typesets them as MathML.

import { h } from "../../common/dom.js";

// Not money: "R$ 5 and R$ 7", "$5 and $7" and "$5-$7" each break one of the rules on what may touch a dollar sign.
const DOLLARS = String.raw`\$\$(?<display>[^$]+)\$\$|(?<![\w$\\])\$(?<inline>[^\s$\`](?:[^$\`\n]*[^\s$\`\\])?)\$(?![\d{])`;
const BRACKETS = String.raw`\\\[(?<bracketed>[^]+?)\\\]|\\\((?<parenthesized>.+?)\\\)`;

/** Sources of regular expressions. Backslashed brackets are left out where they may be a regular expression's own. */
export const FORMULA = { dollars: DOLLARS, any: `${DOLLARS}|${BRACKETS}` };

/** Builds the formula that a pattern of `FORMULA` matched. */
export function matchedFormula({ 0: source, groups }) {
  const { display, inline, bracketed, parenthesized } = groups;
  return formula(display ?? inline ?? bracketed ?? parenthesized, source, Boolean(display ?? bracketed));
}

/** Shows `fallback` where the LaTeX has a mistake, or the library was not bundled. */
export function formula(latex, fallback, displayMode = false) {
  const element = displayMode ? h("span.formula.display", { tabindex: 0 }) : h("span.formula");
  try {
    globalThis.rendering.temml.render(latex, element, { displayMode, throwOnError: true, maxSize: [20, 200] });
    return element;
  } catch {
    return fallback;
  }
}
