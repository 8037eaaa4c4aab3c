// Items from several entities that go together, with their total.

import { h } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { badge } from "../../common/states.js";
import { formatMoney } from "../format.js";
import { fictionalBadge, renderItemRow } from "./items.js";
import { t } from "./strings.js";

const MAX_PICKS = 4;

/** `describe(item)` adds what an item's card needs to know of its entity. */
export function renderCombinations({ combinations, alternatives }, describe, actions) {
  if (!combinations.length) return null;
  const cards = combinations.map((combination, index) =>
    renderCombination({ ...combination, items: combination.items.map(describe) }, index, actions),
  );
  const heading = h("h3", t(alternatives ? "alternatives" : "combinations"));
  const allItems = combinations.flatMap(({ items }) => items);
  return h("section.stack", h("div.row", heading, fictionalBadge(allItems)), h("ol.cards.bare", cards));
}

function renderCombination({ items, totalPerPerson, currency, sameArea }, index, { showItem, bookButton }) {
  const picks = items.filter(({ bookable, url }) => bookable || url);
  const canBook = picks.some(({ bookable }) => bookable) && picks.length <= MAX_PICKS;
  const label = picks.length === items.length ? t("bookAll") : t("bookSome", { n: picks.length, all: items.length });
  return h(
    "li.card.stack.combination",
    h(
      "div.row.spread",
      h("span.eyebrow", t(index ? "option" : "bestOption", { n: index + 1 })),
      sameArea && badge("good", icon("check"), t("sameArea")),
    ),
    h(
      "ol.stops.bare",
      items.map((item) => h("li", renderItemRow(item, { showItem, inCombination: true }))),
    ),
    h(
      "div.item-foot",
      renderTotal(totalPerPerson, currency),
      canBook && bookButton?.(index ? "button.book" : "button.primary", picks, label),
    ),
  );
}

function renderTotal(amount, currency) {
  if (amount == null) return h("span.muted", t("totalUnknown"));
  return h(
    "span.price",
    h("strong.total", formatMoney(amount, currency)),
    " ",
    h("span.muted.small", t("unit.person")),
  );
}
