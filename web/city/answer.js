// An answer of the city: what was understood, the combinations, each entity's items, and the calls behind them.

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { badge, empty, notice } from "../common/states.js";
import { callsOf } from "./calls.js";
import { day, joined, money, tagBadges, tagName, warningsOf } from "./facts.js";
import { t } from "./strings.js";

export function answerOf(answer) {
  const { results, combinations, unmatched, lacking, alternatives, slots, offered = [], warnings } = answer;
  const nearMisses = results.filter(({ kept, dropped }) => dropped && !kept);
  const withContent = [...results.filter(({ items, text }) => items.length || text), ...nearMisses];
  const ids = new Set(withContent.map(({ entityId }) => entityId));
  return [
    warningsOf(warnings),
    answer.truncated && warningsOf([answer.truncated]),
    understood(answer),
    unmatched.length > 0 && notice("warn", h("p", t("unmatched", { words: unmatched.join("”, “") }))),
    results.length > 0 &&
      lacking.length > 0 &&
      notice("warn", h("p", t("lacking", { tags: lacking.map(tagName).join(", ") }))),
    combinations.length > 0 &&
      h(
        "section.stack",
        h("h2", t(alternatives ? "alternatives" : "combinations")),
        h(
          "ol.grid.bare",
          combinations.map((found, index) => combination(found, index, results)),
        ),
      ),
    withContent.length > 0 &&
      h(
        "section.stack",
        h("h2", t("found")),
        h(
          "div.places",
          [...ids].map((id) =>
            entityCard(
              withContent.filter(({ entityId }) => entityId === id),
              slots.currency,
            ),
          ),
        ),
      ),
    !results.length &&
      empty(
        "search",
        t("nobodyAsked"),
        t(offered.length ? "cityOffers" : "cityIsEmpty"),
        h("p.row", tagBadges(offered)),
      ),
    results.length > 0 && !withContent.length && empty("search", t("nothingFound"), t("nothingFoundText")),
    results.length > 0 && callsOf(answer),
  ];
}

function understood({ tags, slots }) {
  const { people, budget, budgetPer, maxPricePerPerson: each, currency, date, lastDate, time, area } = slots;
  const shared = budget > 0 && budgetPer !== "person" && people > 1;
  const facts = {
    lookingFor: tags.map(tagName).join(" + "),
    people,
    budget: budget != null && money(budget, currency),
    perPerson: (shared || budget == null) && each != null && money(each, currency),
    date: [date, lastDate].filter(Boolean).map(day).join(" – "),
    time,
    area,
    origin: slots.origin,
    destination: slots.destination,
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  const label = (name) => t(name === "budget" && budgetPer === "person" ? "perPerson" : name);
  return (
    known.length > 0 &&
    h(
      "section.stack",
      h("h2", t("understood")),
      h(
        "dl.understood",
        known.map(([name, value]) => h("div", h("dt.eyebrow", label(name)), h("dd", value))),
      ),
    )
  );
}

function combination({ items, totalPerPerson, sameArea }, index, results) {
  const placeOf = (item) => results.find(({ entityId }) => entityId === item.entityId)?.entityName;
  const currency = items.find((item) => item.price > 0)?.currency;
  const total =
    totalPerPerson == null
      ? h("span.muted", t("totalUnknown"))
      : h("span", h("strong.total", money(totalPerPerson, currency)), " ", h("span.muted.small", t("aPerson")));
  return h(
    "li.card.stack.combination",
    h(
      "div.row.spread",
      h("span.eyebrow", t(index ? "option" : "bestOption", { n: index + 1 })),
      sameArea && badge("good", icon("check"), t("sameArea")),
    ),
    h(
      "ol.stops.bare",
      items.map((item) => itemRow({ ...item, place: placeOf(item), description: null, details: null, capacity: null })),
    ),
    h("div.row.spread", total, fictionalBadge(items)),
  );
}

function entityCard(results, currency) {
  const [{ entityName, actions }] = results;
  return h(
    "article.card.stack.tight",
    h("div.row.spread", h("h3", entityName), fictionalBadge(results.flatMap(({ items }) => items))),
    results.map((result) => resultPart(result, currency)),
    actions.length > 0 && h("p.muted.small", t("canBook", { names: actions.map(({ tool }) => tool).join(", ") })),
  );
}

function resultPart({ tool, items, kept, droppedFor, relaxed, text }, currency) {
  const written = { budget: (price) => money(price, currency), date: day };
  const notes = [
    kept > items.length && items.length > 0 && t("showing", { n: items.length, kept }),
    ...Object.entries(droppedFor).map(([reason, { count, nearest }]) =>
      t(`dropped.${reason}`, { n: count, nearest: written[reason]?.(nearest) ?? nearest }),
    ),
    relaxed.length > 0 && t("relaxed", { names: relaxed.join(", ") }),
  ];
  return h(
    "div.stack.tight",
    h("p.muted.small", h("code", tool)),
    text && h("blockquote.theirs.verbatim", text),
    h("ul.items.bare", items.map(itemRow)),
    h("p.muted.small", notes.filter(Boolean).join(" ")),
  );
}

const fictionalBadge = (items) => items.some(({ fictional }) => fictional) && badge("warn", t("fictional"));

export function itemRow({ name, place, price, currency, area, capacity, date, time, description, details }) {
  const facts = joined(!place && area, date && day(date), time, capacity != null && t("holds", { n: capacity }));
  return h(
    "li",
    h(
      "div",
      h("strong", name),
      place && h("p.muted.small", joined(place, area)),
      h("p.muted.small", facts),
      description && h("p.small", description),
      details && h("p.muted.small", details),
    ),
    price != null && h("span.price", money(price, currency)),
  );
}
