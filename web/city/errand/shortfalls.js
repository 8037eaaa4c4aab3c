// Says why an answer holds less than was asked for, and offers the tap that would help.

import { actionButton } from "../../common/controls.js";
import { h } from "../../common/dom.js";
import { formatList } from "../../common/i18n.js";
import { empty, notice, outcomeArea, serverText } from "../../common/states.js";
import { formatMoney } from "../format.js";
import { tagBadges, tagName } from "../tags.js";
import { t } from "./strings.js";

const hasFailed = ({ status }) => ["error", "timeout"].includes(status);

export function renderShortfalls(answer, { refine }) {
  const { results, unmatched, excluded } = answer;
  const shortfalls = [
    explainFailures(results.filter(hasFailed)),
    unmatched.length > 0 && { text: t("unmatched", { words: unmatched.join("”, “") }) },
    explainBudget(answer) ?? explainNoCombination(answer),
  ];
  return [
    shortfalls.filter(Boolean).map((shortfall) => renderShortfall(shortfall, refine)),
    excluded.length > 0 && results.length > 0 && notice("plain", t("excluded", { words: formatList(excluded) })),
  ];
}

/** A shortfall with a `label` gets a button that asks again with its `changes`. */
function renderShortfall({ text, details, label, changes = {} }, refine) {
  const outcome = outcomeArea();
  const button = refine && label && actionButton("button.small", label, outcome, () => refine(changes));
  return notice("warn", h("div.row.spread", h("p", text), button), serverText(details), outcome);
}

function explainFailures(failed) {
  const names = [...new Set(failed.map(({ entityName }) => entityName))];
  if (!names.length) return null;
  return {
    text: t("noAnswerFrom", { names: formatList(names), n: names.length }),
    details: names.length === 1 && failed[0].error,
    label: t("retry"),
  };
}

function explainBudget({ noCombination, results, tags, lacking, slots }) {
  if (noCombination?.reason === "budget") {
    const { nearestTotal, currency } = noCombination;
    return offerToRaiseBudget("noCombination.budget", nearestTotal, currency);
  }
  if (tags.length < 2) {
    const lowest = lowestPriceOverBudget(results);
    const isEmpty = results.every(({ items }) => !items.length);
    return isEmpty && lowest ? offerToRaiseBudget("overBudget", lowest, slots.currency) : null;
  }
  const lowestFor = (tag) => lowestPriceOverBudget(results.filter((result) => result.tags.includes(tag)));
  const tooDear = lacking.filter(lowestFor);
  if (!tooDear.length) return null;
  const sum = tooDear.reduce((total, tag) => total + lowestFor(tag), 0);
  return offerToRaiseBudget("partsOverBudget", sum, slots.currency, tooDear);
}

function lowestPriceOverBudget(results) {
  const prices = results.map(({ droppedFor }) => droppedFor.budget?.nearest).filter(Boolean);
  return prices.length ? Math.min(...prices) : null;
}

function offerToRaiseBudget(key, lowest, currency, tags = []) {
  const raised = Math.ceil(lowest);
  return {
    text: t(key, { amount: formatMoney(lowest, currency), tags: formatList(tags.map(tagName)) }),
    label: t("raiseBudget", { amount: formatMoney(raised, currency) }),
    changes: { maxPricePerPerson: raised },
  };
}

/** A part whose entity failed, or waits for an answer, does not lack items. */
function explainNoCombination({ noCombination, results, needs, lacking }) {
  if (needs.length || !results.length) return null;
  const failedTags = results.filter(hasFailed).flatMap(({ tags }) => tags);
  const tags = lacking.filter((tag) => !failedTags.includes(tag));
  if (tags.length) return { text: t("lacking", { tags: formatList(tags.map(tagName)) }) };
  return noCombination?.reason === "time" ? { text: t("noCombination.time") } : null;
}

export function renderNothingFound({ results, needs, advice, offered = [] }) {
  if (advice) return empty("ticket", t("toCancel"), t("toCancelText"));
  if (needs.length || results.some(hasFailed)) return null;
  if (results.length) return empty("search", t("nothingFound"), t("nothingFoundText"));
  return empty(
    "search",
    t("nobodyAsked"),
    t(offered.length ? "cityOffers" : "cityIsEmpty"),
    h("p.row", tagBadges(offered)),
  );
}
