// What the city found at an author's server: the receipt, the tags, the advice, and how it reads each storefront.

import { copyable } from "../../common/controls.js";
import { h } from "../../common/dom.js";
import { formatList } from "../../common/i18n.js";
import { notice } from "../../common/states.js";
import { renderItemRow } from "../errand/items.js";
import { renderFacts } from "../format.js";
import { renderHints } from "../hints-editor.js";
import { tagBadges } from "../tags.js";
import { t } from "./strings.js";

export function renderReport({ id, receipt, advice, tools, tags }, suggestedHints) {
  const { true: storefronts = [], false: others = [] } = Object.groupBy(tools, ({ storefront }) => storefront);
  const adviceList = h(
    "ul.steps",
    { lang: "en" },
    advice.map((line) => h("li", withCode(line))),
  );
  return h(
    "div.stack",
    notice("good", h("strong", t(receipt ? "submitted" : "wouldBeAccepted", { id }))),
    receipt && section("receipt", copyable(receipt), h("p.muted.small", t("receiptHelp"))),
    section("foundUnder", h("p.row", tagBadges(tags)), !tags.length && h("p.muted.small", t("foundByWords"))),
    advice.length > 0 && section("advice", adviceList),
    suggestedHints,
    storefronts.length > 0 && section("storefronts", storefronts.map(renderStorefront)),
    others.length > 0 &&
      section("onRequest", renderFacts(others.map(({ name, reason }) => [h("code", name), inEnglish(reason)]))),
  );
}

/** `useHints` gets the hints if the author accepts them. */
export function renderSuggestedHints(hints, useHints) {
  if (!Object.keys(hints).length) return null;
  const button = h("button.small", { type: "button", onclick: () => useHints(hints) }, t("useHints"));
  return section("suggestedHints", renderHints(hints), button);
}

const section = (title, ...content) => h("div.stack.tight", h("h2", t(title)), content);
const inEnglish = (text) => h("span", { lang: "en" }, text);
const withCode = (line) => line.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

function renderStorefront({ name, parameters, missing, sample }) {
  const reply = sample?.error ?? sample?.text;
  return h(
    "details.fold",
    h("summary", h("span", h("code.tool", name))),
    h(
      "div.stack.tight",
      renderFacts(parameters.map((parameter) => [h("code", parameter.name), describeParameter(parameter)])),
      missing?.length > 0 && h("p.muted.small", t("notSampled", { names: formatList(missing) })),
      reply && h("blockquote.theirs.verbatim", { tabindex: 0 }, reply),
      sample && [
        h("p.muted.small", t("sampleRead", { n: sample.count })),
        sample.items.map((item) => renderItemRow(item)),
      ],
    ),
  );
}

function describeParameter({ slot, reason }) {
  if (!slot) return [t("gets.nothing"), " ", inEnglish(reason)];
  return t(`gets.${slot}`, {}, "gets.other");
}
