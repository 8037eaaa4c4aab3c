// One item as a card, as a row of a list, and in full. Everything in it was written by its entity, and stays text.

import { h } from "../../common/dom.js";
import { formatNumber } from "../../common/i18n.js";
import { icon } from "../../common/icons.js";
import { badge } from "../../common/states.js";
import { formatDay, formatMoney, formatName, joinFacts, renderFacts } from "../format.js";
import { tagIcon } from "../tags.js";
import { t } from "./strings.js";

// A price with no stated unit counts as one person's, which would read oddly beside a carton of milk.
const TAGS_OF_GOODS = ["grocery", "shopping"];

/** `actions` is empty in an author's preview, where nothing can be opened or booked. */
export function renderItemCard(item, { showItem, bookButton }) {
  return h(
    "li.item-card",
    renderPicture(item),
    h(
      "div.item-text",
      h("div.item-title", h("h4", renderName(item, showItem)), renderRating(item)),
      h("p.muted.small", joinFacts(item.area ?? item.address, formatWhen(item))),
      h("p.small.clamped", item.description ?? joinFacts(...readDetails(item).map((pair) => pair.join(": ")))),
    ),
    h(
      "div.item-foot",
      renderPrice(item),
      h(
        "div.row",
        renderLink("a.button.quiet", item.url, [
          h(item.bookable ? "span.unseen" : "span", t("visit")),
          h("span.unseen", `: ${item.name}`),
        ]),
        item.bookable && bookButton?.("button.book", [item]),
      ),
    ),
  );
}

/** `chosen` names what a booking picked within the item, such as a size. */
export function renderItemRow(item, chosen = []) {
  return renderRow(item, item.name, renderPrice(item), [item.entityName, item.area, formatWhen(item), ...chosen]);
}

/** In a combination an item shows one person's share, so that the rows add up to the total. */
export function renderStop(item, nights, showItem) {
  const { price, pricePerPerson, priceUnit, currency } = item;
  const share = renderPrice({ price: pricePerPerson, currency });
  const times = nights > 1 && ["night", "day"].includes(priceUnit) ? `${nights} × ` : "";
  const isShared = price > 0 && priceUnit !== "person";
  const listPrice = isShared && `${times}${formatMoney(price, currency)} ${t(`unit.${priceUnit}`)}`;
  return renderRow(item, renderName(item, showItem), share, [item.area, formatWhen(item), listPrice]);
}

function renderRow(item, name, price, facts) {
  return h(
    "div.item-row",
    renderPicture(item),
    h("div.item-text", h("div.item-title", h("strong", name), price), h("p.muted.small", joinFacts(...facts))),
  );
}

export function renderItemDetails(item, bookButton) {
  return h(
    "div.stack.item-details",
    renderPicture(item),
    h("div.row", h("span.muted", item.entityName), renderRating(item), fictionalBadge([item])),
    h("p.verbatim", item.description),
    renderFacts([
      [t("where"), joinFacts(item.address, item.area)],
      [t("when"), formatWhen(item)],
      [t("capacity"), item.capacity != null && t("holds", { n: item.capacity })],
      ...readDetails(item),
    ]),
    h(
      "div.item-foot",
      renderPrice(item),
      h("div.row", renderLink("a.button", item.url, t("visit")), item.bookable && bookButton("button.primary", [item])),
    ),
  );
}

/** Turns an item's `details`, such as "dress_code: smart; wifi: true", into labels and values. */
function readDetails({ details }) {
  if (!details) return [];
  const words = new Map(Object.entries({ true: t("yes"), false: t("no") }));
  return details.split(/; (?=[^:;]+: )/).map((line) => {
    const [, name, value] = line.match(/^([^:]+): (.*)/s) ?? [line, t("details"), line];
    return [formatName(name), words.get(value) ?? value];
  });
}

export function fictionalBadge(items) {
  return items.some(({ fictional }) => fictional) && badge("warn", t("fictional"));
}

const isWebAddress = (url) => /^https?:\/\//i.test(url);

export function renderLink(selector, url, label) {
  if (!isWebAddress(url)) return null;
  return h(selector, { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, label, icon("external"));
}

function renderName(item, showItem) {
  if (!showItem) return item.name;
  return h("button.item-name", { type: "button", onclick: () => showItem(item) }, item.name);
}

/** The tag's icon lies under the picture, and shows when there is none or it does not load. */
function renderPicture({ image, tag }) {
  const onerror = ({ target }) => target.remove();
  const attributes = { alt: "", referrerpolicy: "no-referrer", loading: "lazy", onerror, src: image };
  return h("div.picture", tagIcon(tag), isWebAddress(image) && h("img", attributes));
}

function renderRating({ rating }) {
  if (rating == null) return null;
  const score = formatNumber(rating, { maximumFractionDigits: 2 });
  return h("span.rating", { role: "img", "aria-label": t("rated", { score }) }, icon("star"), score);
}

function renderPrice({ price, currency, priceUnit, tag }) {
  if (price == null) return h("span.price");
  const isImplied = price === 0 || !priceUnit || (priceUnit === "person" && TAGS_OF_GOODS.includes(tag));
  return h(
    "span.price",
    h("strong", formatMoney(price, currency)),
    !isImplied && [" ", h("span.muted.small", t(`unit.${priceUnit}`))],
  );
}

/** Joins the day and the time with spaces that do not break. */
const formatWhen = ({ date, time }) => joinFacts(date && formatDay(date), time).replaceAll(" ", "\u00a0");
