// Items from several entities that go together, with their total.

import { h } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { badge } from "../../common/states.js";
import { formatMoney } from "../format.js";
import { fictionalBadge, renderStop } from "./items.js";
import { t } from "./strings.js";

const MAX_PICKS = 4;

/** `describe(item)` adds what an item's card needs to know of its entity. */
export function renderCombinations(answer, describe, actions) {
  const { combinations, alternatives } = answer;
  if (!combinations.length) return null;
  const cards = combinations.map((combination, index) =>
    renderCombination({ ...combination, items: combination.items.map(describe) }, index, answer, actions),
  );
  const heading = h("h3", t(alternatives ? "alternatives" : "combinations"));
  const allItems = combinations.flatMap(({ items }) => items);
  return h("section.stack", h("div.row", heading, fictionalBadge(allItems)), h("ol.cards.bare", cards));
}

function renderCombination(combination, index, { sort, slots }, { showItem, bookButton }) {
  const { items, sameArea } = combination;
  const isBest = index === 0 && sort === "best";
  const picks = items.filter(({ bookable, url }) => bookable || url);
  const canBook = picks.some(({ bookable }) => bookable) && picks.length <= MAX_PICKS;
  const label = picks.length === items.length ? t("bookAll") : t("bookSome", { n: picks.length, all: items.length });
  return h(
    "li.card.stack.combination",
    h(
      "div.row.spread",
      h("span.eyebrow", t(isBest ? "bestOption" : "option", { n: index + 1 })),
      sameArea && badge("good", icon("check"), t("sameArea")),
    ),
    h(
      "ol.stops.bare",
      items.map((item) => h("li", renderStop(item, slots.nights, showItem))),
    ),
    h(
      "div.item-foot",
      renderTotal(combination, slots.people),
      canBook && bookButton?.(index ? "button.book" : "button.primary", picks, label),
    ),
  );
}

function renderTotal({ totalPerPerson, total, currency }, people) {
  if (totalPerPerson == null) return h("span.muted", t("totalUnknown"));
  const each = h("strong.total", formatMoney(totalPerPerson, currency));
  if (totalPerPerson === 0) return each;
  return h(
    "div.price",
    h("p", each, " ", h("span.muted.small", t("unit.person"))),
    people > 1 && h("p.muted.small", t("totalFor", { amount: formatMoney(total, currency), n: people })),
  );
}
