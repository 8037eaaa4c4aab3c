// The Markdown that tutors write, turned straight into elements. HTML in it stays text, an image is only a link,
// and a link leads only to http or https.

import { h } from "../common/dom.js";

const MAX_DEPTH = 6;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^#{1,6} +(\S.*)/;
const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( *)(?:[-*+]|(\d{1,9})[.)]) +/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/;

const CODE = /(?<!`)(?<ticks>`+)(?!`)(?<code>.+?)(?<!`)\k<ticks>(?!`)/g;
const INLINE = new RegExp(
  [
    /\\(?<escaped>[\\`*_[\]()#|<>~!-])/,
    CODE,
    /!?\[(?<label>[^[\]]+)\]\((?<href>https?:\/\/(?:[^\s()]|\([^\s()]*\))+)\)/,
    /(?<![\p{L}\d])\*\*(?<strong>\S(?:.*?\S)??\*?)\*\*/u,
    /(?<![\p{L}\d*_])(?<mark>[*_])(?<emphasis>[^\s*_](?:.*?[^\s*_])??)\k<mark>(?![\p{L}\d*_])/u,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gu",
);

export function markdown(text) {
  return h("div.prose", blocks(text.split(/\r\n?|\n/), 0));
}

/** One line's worth: code, emphasis and links. */
export const inline = (text, depth = 0) => (depth > MAX_DEPTH ? [text] : spans(text, INLINE, depth));

/** For a quiz option or a learner's words, where * and \ may be the very point: only code is marked up. */
export const literal = (text) =>
  text.split("\n").some((line) => FENCE.test(line)) ? markdown(text) : spans(text, CODE, 0);

function spans(text, pattern, depth) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    parts.push(text.slice(end, match.index), span(match.groups, depth + 1));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

function span({ escaped, code, label, href, strong, emphasis }, depth) {
  if (code) return h("code", code.replace(/^ (`.*|.*`) $/, "$1"));
  if (href) return h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, inline(label, depth));
  if (strong) return h("strong", inline(strong, depth));
  return escaped ?? h("em", inline(emphasis, depth));
}

// Each reader below removes its own lines from the front of `lines`.

function blocks(lines, depth) {
  if (depth > MAX_DEPTH) return [h("p", lines.join("\n"))];
  const found = [];
  while (lines.length) {
    if (lines[0].trim()) found.push((readerOf(lines) ?? paragraph)(lines, depth + 1));
    else lines.shift();
  }
  return found;
}

function readerOf([line, next = ""]) {
  if (FENCE.test(line)) return fenced;
  if (HEADING.test(line)) return heading;
  if (RULE.test(line)) return rule;
  if (QUOTE.test(line)) return quote;
  if (ITEM.test(line)) return list;
  return line.includes("|") && TABLE_RULE.test(next) ? table : null;
}

function takeWhile(lines, belongs) {
  const taken = [];
  while (lines.length && belongs(lines[0])) taken.push(lines.shift());
  return taken;
}

const indentOf = (line) => line.length - line.trimStart().length;
const dedent = (line, width) => line.slice(Math.min(width, indentOf(line)));

function paragraph(lines) {
  return h("p", inline(takeWhile(lines, (line) => line.trim() && !readerOf(lines)).join("\n")));
}

function heading(lines) {
  return h("h4", inline(lines.shift().match(HEADING)[1]));
}

function rule(lines) {
  lines.shift();
  return h("hr");
}

function fenced(lines) {
  const [opening, fence] = lines.shift().match(FENCE);
  const code = takeWhile(lines, (line) => !line.trim().startsWith(fence));
  lines.shift();
  return codeBlock(code.map((line) => dedent(line, indentOf(opening))).join("\n"));
}

/** Focusable, so that the keyboard can scroll it. */
export const codeBlock = (code) => h("pre", { tabindex: 0 }, h("code", code));

function quote(lines, depth) {
  const quoted = takeWhile(lines, (line) => QUOTE.test(line)).map((line) => line.replace(QUOTE, ""));
  return h("blockquote", blocks(quoted, depth));
}

function list(lines, depth) {
  const [, indent, start] = lines[0].match(ITEM);
  const items = [];
  for (let marker; (marker = lines[0]?.match(ITEM)) && !marker[2] === !start;) {
    const first = lines.shift().slice(marker[0].length);
    const rest = takeWhile(lines, (line) => !line.trim() || indentOf(line) > indent.length + 1);
    items.push(h("li", blocks([first, ...rest.map((line) => dedent(line, marker[0].length))], depth)));
  }
  return h(start ? "ol" : "ul", { start }, items);
}

function table(lines) {
  const cells = (line) =>
    line
      .trim()
      .replace(/^\||\|$/g, "")
      .split(/(?<!\\)\|/);
  const row = (tag, line) =>
    h(
      "tr",
      cells(line).map((cell) => h(tag, inline(cell.trim().replaceAll("\\|", "|")))),
    );
  const [head, , ...body] = takeWhile(lines, (line) => line.includes("|"));
  return h(
    "table",
    h("thead", row("th", head)),
    h(
      "tbody",
      body.map((line) => row("td", line)),
    ),
  );
}
