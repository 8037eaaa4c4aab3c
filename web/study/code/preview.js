// Shows a learner's HTML with no scripts and no network.
// The sandbox stops scripts, forms and pop-ups, and the policy stops loads. What is removed here is what neither
// covers: connection hints, and links that would take the frame elsewhere.

import { h, put } from "../../common/dom.js";
import { t } from "../strings.js";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
const HEAD = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><style>html { font-family: sans-serif }</style>`;
const REMOVED = "link, base, meta, script, noscript, template, iframe, frame, object, embed, [attributeName$=href]";
const NOWHERE = "about:srcdoc#";

export function createPreview() {
  const element = h("div.preview");
  // A new frame each time: loading into the old one would add a step to the Back button.
  const show = (html) =>
    put(element, h("iframe", { sandbox: "", title: t("preview"), srcdoc: HEAD + contained(html) }));
  return { element, show };
}

function contained(html) {
  // Odd markup can read differently once written out, so it is cleaned until it stays the same.
  for (let pass = 0; pass < 4; pass++) {
    const cleaned = clean(html);
    if (cleaned === html) return html;
    html = cleaned;
  }
  return h("pre", html).outerHTML;
}

function clean(html) {
  const page = new DOMParser().parseFromString(`<!doctype html>${html}`, "text/html");
  for (const element of page.querySelectorAll(REMOVED)) element.remove();
  for (const link of page.querySelectorAll(":is(a, area)[*|href]")) {
    const target = link.getAttribute("href") ?? "";
    link.removeAttribute("xlink:href");
    if (!target.startsWith(NOWHERE))
      link.setAttribute("href", NOWHERE + (target.startsWith("#") ? target.slice(1) : ""));
  }
  return page.documentElement.outerHTML;
}
