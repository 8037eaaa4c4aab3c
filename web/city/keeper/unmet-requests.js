// What visitors asked for and nobody offered, as counts. The city keeps none of their sentences.

import { h, put } from "../../common/dom.js";
import { formatNumber } from "../../common/i18n.js";
import { formatDay } from "../format.js";
import { tagName } from "../tags.js";
import { t } from "./strings.js";

export function createUnmetRequests(call) {
  const element = h("div.stack");

  async function load() {
    const { since, total, tags, words } = await call("list_unmet_requests");
    const namedTags = tags.map(({ name, count }) => ({ name: tagName(name), count }));
    put(
      element,
      h("p.muted", t(total ? "unmetTotal" : "unmetNone", { n: total, since: formatDay(since) })),
      h("div.grid", renderCounts("byTag", namedTags), renderCounts("byWord", words)),
    );
  }

  return { element, load };
}

function renderCounts(title, counts) {
  if (!counts.length) return null;
  const highest = Math.max(...counts.map(({ count }) => count));
  function renderRow({ name, count }) {
    const bar = h("span.bar");
    bar.style.width = `${(count / highest) * 100}%`;
    return h("li", h("span", name), h("span", bar), h("span", formatNumber(count)));
  }
  return h("div.card.stack.tight", h("h3", t(title)), h("ol.counts.bare", counts.map(renderRow)));
}
