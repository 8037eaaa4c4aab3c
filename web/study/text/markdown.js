// Turns the Markdown that tutors write straight into elements. HTML in it stays text, an image is only a link,
// and a link leads only to http or https.

import { h } from "../../common/dom.js";
import { FORMULA, matchedFormula } from "./formulas.js";
import { CODE_SPAN, createParser, restorePipes } from "./markdown-parser.js";

const FENCED_CODE = String.raw`^ *\`\`\`[^\`\n]*\n(?<fenced>[^]*?)\n? *\`\`\` *$\n?`;
const LITERAL_MARKUP = new RegExp(`${FENCED_CODE}|${CODE_SPAN}|${FORMULA.dollars}`, "gm");
const ANY_FORMULA = new RegExp(FORMULA.any);

/** An install without Node has no parser, and shows the text as it was written, with its code marked. */
const parser = globalThis.rendering && createParser(globalThis.rendering.MarkdownIt);

export function markdown(text) {
  return parser ? build(h("div.prose"), parser.parse(text, {})) : h("div.prose.verbatim", literal(text));
}

/** Renders one line's worth: code, formulas, emphasis and links. */
export function inline(text) {
  return parser ? build(h("span"), parser.parseInline(text, {})) : literal(text);
}

/** Marks up only code and formulas. It suits a quiz option or a learner's words, where * and \ may be the point. */
export function literal(text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(LITERAL_MARKUP)) {
    parts.push(text.slice(end, match.index), literalMarkup(match));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

/** The block is focusable, so that the keyboard can scroll it. */
export const codeBlock = (code) => h("pre", { tabindex: 0 }, h("code", code));

function literalMarkup(match) {
  const { fenced, code } = match.groups;
  if (fenced !== undefined) return codeBlock(fenced);
  if (code) return h("code", code.replace(/^ (`.*|.*`) $/, "$1"));
  const formula = matchedFormula(match);
  // MathML adds nothing to the name of the button or the option that holds it.
  formula.querySelector?.("math").setAttribute("aria-label", match.groups.inline ?? match.groups.display);
  return formula;
}

/** Appends markdown-it's flat list of opening, closing and content tokens to `root`, as a tree. */
function build(root, tokens) {
  const open = [root];
  for (const token of tokens) {
    if (token.nesting < 0) open.pop();
    else if (token.nesting > 0) open.push(open.at(-1).appendChild(container(token)));
    else if (token.type === "inline") build(open.at(-1), token.children);
    else open.at(-1).append(leaf(token));
  }
  return root;
}

function container(token) {
  if (token.type === "link_open") return link(token.attrGet("href"));
  if (token.type === "heading_open") return h("h4");
  if (token.type === "table_open") return h("table", { tabindex: 0 });
  return h(token.tag, { start: token.attrGet("start"), style: token.attrGet("style") });
}

function leaf(token) {
  const content = restorePipes(token.content);
  switch (token.type) {
    case "code_inline":
      return h("code", content);
    case "fence":
    case "code_block":
      return codeBlock(content.replace(/\n$/, ""));
    case "formula":
      return content.match(ANY_FORMULA) ? matchedFormula(content.match(ANY_FORMULA)) : content;
    case "image":
      return link(token.attrGet("src"), content || token.attrGet("src"));
    case "softbreak":
    case "hardbreak":
      return "\n";
    case "hr":
      return h("hr");
    default:
      return content;
  }
}

const link = (href, ...label) => h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, label);
