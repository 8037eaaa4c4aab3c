// Sets markdown-it up for lessons, where `*` is often a product and `|` an operator.

import { FORMULA } from "./formulas.js";

export const CODE_SPAN = String.raw`(?<!\`)(?<ticks>\`+)(?!\`)(?<code>.+?)(?<!\`)\k<ticks>(?!\`)`;

const FORMULA_HERE = new RegExp(FORMULA.any, "y");
const CODE_OR_FORMULA = new RegExp(`${CODE_SPAN}|${FORMULA.any}`, "g");
const DISPLAY_FENCES = { $$: "$$", "\\[": "\\]" };
const OPERAND_END = /[\p{Script=Latin}\p{Script=Greek}\p{N})\]]/u;
const OPERAND_START = /[\p{Script=Latin}\p{Script=Greek}\p{N}([]/u;
const NEVER_STARTS_EMPHASIS = /[),.;/=]/;
// A character of the private use area stands in for a pipe that must not split a table's row.
const HIDDEN_PIPE = "\ue000";

export const restorePipes = (text) => text.replaceAll(HIDDEN_PIPE, "|");

export function createParser(MarkdownIt) {
  const parser = new MarkdownIt({ linkify: true, maxNesting: 20 });
  parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false }); // main.py is no address.
  parser.validateLink = (address) => /^https?:\/\//i.test(address);
  parser.core.ruler.before("block", "hide_pipes", hidePipes);
  parser.block.ruler.before("fence", "display_formula", displayFormula, { alt: ["paragraph"] });
  parser.inline.ruler.before("escape", "formula", inlineFormula);
  parser.inline.State = keepingOperators(parser.inline.State);
  return parser;
}

function hidePipes(state) {
  state.src = state.src.replace(CODE_OR_FORMULA, (span) => span.replace(/(?<!\\)\|/g, HIDDEN_PIPE));
}

function inlineFormula(state, silent) {
  FORMULA_HERE.lastIndex = state.pos;
  const match = FORMULA_HERE.exec(state.src);
  if (!match || FORMULA_HERE.lastIndex > state.posMax) return false;
  if (!silent) state.push("formula", "", 0).content = match[0];
  state.pos = FORMULA_HERE.lastIndex;
  return true;
}

/** Takes a formula of several lines whole, or a line of it that starts with `-` would begin a list. */
function displayFormula(state, first, end, silent) {
  const line = (index) => state.src.slice(state.bMarks[index] + state.tShift[index], state.eMarks[index]).trim();
  const opening = line(first).slice(0, 2);
  const closing = DISPLAY_FENCES[opening];
  if (!closing || line(first).includes(closing, opening.length)) return false;
  let last = first + 1;
  while (last < end && line(last) && !line(last).includes(closing)) last++;
  if (last === end || !line(last).endsWith(closing)) return false;
  if (!silent) {
    state.push("formula", "", 0).content = state.getLines(first, last + 1, state.blkIndent, false).trim();
    state.line = last + 1;
  }
  return true;
}

/** Leaves the marks of `f(x)*(x+1)`, `COUNT(*)`, `2**3**2` and `__init__` as they are. */
function keepingOperators(State) {
  return class extends State {
    scanDelims(start, canSplitWord) {
      const run = super.scanDelims(start, canSplitWord);
      const mark = this.src[start];
      const followsOperand = OPERAND_END.test(this.src[start - 1] ?? "");
      const next = this.src[start + run.length] ?? "";
      if (mark === "_" && run.length > 1) run.can_open = false;
      if (mark === "*" && (followsOperand || NEVER_STARTS_EMPHASIS.test(next))) run.can_open = false;
      const precedesOperand = (run.length === 1 ? OPERAND_START : /\d/).test(next);
      if (mark === "*" && followsOperand && precedesOperand) run.can_close = false;
      return run;
    }
  };
}
