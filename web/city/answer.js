// An answer of the city: what was understood, the combinations, each entity's items, and the calls behind them.

import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { badge, empty } from "../shared/states.js";
import { callsOf } from "./calls.js";
import { day, joined, money, tagBadges, tagName, warningsOf } from "./facts.js";
import { t } from "./strings.js";

export function answerOf(answer) {
  const { results, combinations, offered = [], warnings } = answer;
  const withContent = results.filter(({ items, text }) => items.length || text);
  return [
    warningsOf(warnings),
    answer.truncated && warningsOf([answer.truncated]),
    understood(answer),
    combinations.length > 0 &&
      h("section.stack", h("h2", t("combinations")), h("ol.grid.bare", combinations.map(combination))),
    withContent.length > 0 && h("section.stack", h("h2", t("found")), h("div.grid.wide", withContent.map(resultCard))),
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
  const { people, budget, budgetPer, maxPricePerPerson: each, currency, date, time, area } = slots;
  const shared = budget > 0 && budgetPer !== "person" && people > 1;
  const facts = {
    lookingFor: tags.map(tagName).join(" + "),
    people,
    budget: budget != null && money(budget, currency),
    perPerson: (shared || budget == null) && each != null && money(each, currency),
    date: date && day(date),
    time,
    area,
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

function combination({ items, totalPerPerson, sameArea }, index) {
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
      items.map((item) => itemRow({ ...item, description: null, capacity: null })),
    ),
    h("div.row.spread", total, fictionalBadge(items)),
  );
}

function resultCard({ entityName, tool, items, kept, dropped, relaxed, text, actions }) {
  const notes = [
    kept > items.length && t("showing", { n: items.length, kept }),
    dropped > 0 && t("dropped", { n: dropped }),
    relaxed.length > 0 && t("relaxed", { names: relaxed.join(", ") }),
    actions.length > 0 && t("canBook", { names: actions.map((action) => action.tool).join(", ") }),
  ];
  return h(
    "article.card.stack.tight",
    h("div.row.spread", h("h3", entityName), fictionalBadge(items)),
    h("p.muted.small", h("code", tool)),
    text && h("blockquote.theirs.verbatim", text),
    h("ul.items.bare", items.map(itemRow)),
    h("p.muted.small", notes.filter(Boolean).join(" ")),
  );
}

const fictionalBadge = (items) => items.some(({ fictional }) => fictional) && badge("warn", t("fictional"));

export function itemRow({ name, price, currency, area, capacity, date, time, description }) {
  return h(
    "li",
    h(
      "div",
      h("strong", name),
      h("p.muted.small", joined(area, date && day(date), time, capacity != null && t("holds", { n: capacity }))),
      description && h("p.small", description),
    ),
    price != null && h("span.price", money(price, currency)),
  );
}
