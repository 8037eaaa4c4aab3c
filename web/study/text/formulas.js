// Finds LaTeX formulas in text, and typesets them as MathML.

import { h } from "../../common/dom.js";

// Not money: "R$ 5 and R$ 7", "$5 and $7" and "$5-$7" each break one of the rules on what may touch a dollar sign.
// Spaces may pad a formula only if it is one letter, or has a sign that prose lacks.
const ON_ONE_LINE = String.raw`(?:\\.|[^$\`\n\\])+`;
const TIGHT = String.raw`(?!\s)${ON_ONE_LINE}(?<!\s)`;
const PADDED = String.raw` (?=[a-zA-Z] \$|[^$\n]*[\\^_=])${ON_ONE_LINE}(?<= )(?!\$ \d)`;
const DOLLARS = String.raw`\$\$(?<display>(?:\\[^]|[^$\\])+)\$\$|(?<![\w$\\])\$(?<inline>${TIGHT}|${PADDED})\$(?![\d{])`;
const BRACKETS = String.raw`\\\[(?<bracketed>[^]+?)\\\]|\\\((?<parenthesized>.+?)\\\)`;
const ENVIRONMENT = String.raw`(?<environment>\\begin\{(?<name>[a-z]+\*?)\}[^]+?\\end\{\k<name>\})`;
const MACROS = { "\\sen": String.raw`\operatorname{sen}`, "\\arcsen": String.raw`\operatorname{arcsen}` };

/** Sources of regular expressions. Backslashed brackets are left out where they may be a regular expression's own. */
export const FORMULA = { dollars: DOLLARS, any: `${DOLLARS}|${BRACKETS}|${ENVIRONMENT}` };

/** Builds the formula that a pattern of `FORMULA` matched. */
export function matchedFormula({ 0: source, groups }) {
  const { display, inline, bracketed, parenthesized, environment } = groups;
  const displayed = display ?? bracketed ?? environment;
  return formula(displayed ?? inline ?? parenthesized, source, Boolean(displayed));
}

/** Shows `fallback` where the LaTeX has a mistake, or the library was not bundled. */
export function formula(latex, fallback, displayMode = false) {
  const element = displayMode ? h("span.formula.display", { tabindex: 0 }) : h("span.formula");
  const options = { displayMode, throwOnError: true, maxSize: [20, 200], macros: { ...MACROS } };
  try {
    // To LaTeX, the rest of "50% of x" is a comment.
    globalThis.rendering.temml.render(latex.replace(/(?<!\\)%/g, "\\%"), element, options);
    return element;
  } catch {
    return fallback;
  }
}
