// What one entity offers: its cards, its own words, what was left out, and what it books without a list.

import { actionButton } from "../../common/controls.js";
import { focusOn, h, put } from "../../common/dom.js";
import { formatList } from "../../common/i18n.js";
import { notice, outcomeArea } from "../../common/states.js";
import { formatDay, formatMoney } from "../format.js";
import { fictionalBadge, renderItemCard } from "./items.js";
import { t } from "./strings.js";

const ITEMS_PER_PAGE = 9;

/** `results` are those of one entity, which was asked once for each tool, day or thing. */
export function renderEntityResults(results, currency, describe, actions) {
  const [{ entityId, entityName }] = results;
  const items = uniqueItems(results);
  const leftOut = new Set(results.flatMap((result) => describeLeftOut(result, currency)));
  const relaxed = new Set(results.flatMap((result) => (result.items.length ? result.relaxed : [])));
  const services = results.flatMap((result) => result.actions).filter(({ standalone }) => standalone);
  if (!items.length && !leftOut.size && !services.length && !results.some(({ text }) => text)) return null;

  const renderCard = (item) => renderItemCard(describe({ ...item, entityId }), actions);
  const list = h("ul.cards.items.bare", items.map(renderCard));
  return h(
    "section.stack.entity-results",
    h("div.row", h("h3", entityName), fictionalBadge(items)),
    relaxed.size > 0 && h("p.muted.small", t("relaxed", { names: formatList([...relaxed]) })),
    results.map(({ text }) => text && h("blockquote.theirs.verbatim", { tabindex: 0 }, text)),
    list,
    services.map((service) => renderService(service, entityName, actions)),
    actions.askForMore && hasMore(results) && renderShowMore(results, list, renderCard, actions.askForMore),
    leftOut.size > 0 &&
      h("p.muted.small", t(items.length ? "leftOut" : "allLeftOut", { list: [...leftOut].join("; ") })),
  );
}

const hasMore = (results) => results.some(({ kept, items }) => items.length > 0 && kept > items.length);

function uniqueItems(results) {
  const items = results.flatMap((result) => result.items);
  return [...new Map(items.map((item) => [item.ref, item])).values()];
}

function renderShowMore(results, list, renderCard, askForMore) {
  const shown = new Set(uniqueItems(results).map(({ ref }) => ref));
  let limit = Math.max(...results.map(({ items }) => items.length));

  async function showMore() {
    const answer = await askForMore(limit + ITEMS_PER_PAGE);
    const longer = answer.results.filter(({ entityId }) => entityId === results[0].entityId);
    const added = uniqueItems(longer).filter(({ ref }) => !shown.has(ref));
    if (!added.length) return put(outcome, notice("plain", t("noMore")));
    limit += ITEMS_PER_PAGE;
    for (const { ref } of added) shown.add(ref);
    const cards = added.map(renderCard);
    list.append(...cards);
    focusOn(cards[0]);
    element.hidden = !hasMore(longer);
  }

  const outcome = outcomeArea();
  const element = h("div.stack.tight", actionButton("button.small.show-more", t("more"), outcome, showMore), outcome);
  return element;
}

function renderService({ ref, tool, description }, entityName, { bookButton }) {
  return h(
    "div.card.item-foot.service",
    h("p", description || tool),
    bookButton?.("button.primary", [{ ref, name: entityName }]),
  );
}

function describeLeftOut({ droppedFor }, currency) {
  const formats = { budget: (price) => formatMoney(price, currency), date: formatDay };
  return Object.entries(droppedFor).map(([reason, { count, nearest }]) =>
    t(`dropped.${reason}`, { n: count, nearest: formats[reason]?.(nearest) ?? nearest }, "dropped.other"),
  );
}
