// Says why an answer holds less than was asked for, and offers the tap that would help.

import { actionButton } from "../../common/controls.js";
import { h } from "../../common/dom.js";
import { formatList } from "../../common/i18n.js";
import { empty, notice, outcomeArea } from "../../common/states.js";
import { formatMoney } from "../format.js";
import { tagBadges, tagName } from "../tags.js";
import { t } from "./strings.js";

const hasFailed = ({ status }) => ["error", "timeout"].includes(status);

export function renderShortfalls(answer, { refine }) {
  /** Builds a warning, with a button that asks again with `changes`. */
  function warning(text, label, changes) {
    const outcome = outcomeArea();
    const button = refine && label && actionButton("button.small", label, outcome, () => refine(changes));
    return notice("warn", h("div.row.spread", h("p", text), button), outcome);
  }

  function budgetWarning(key, lowest, currency) {
    const amount = formatMoney(lowest, currency);
    const raised = Math.ceil(lowest);
    const label = t("raiseBudget", { amount: formatMoney(raised, currency) });
    return warning(t(key, { amount }), label, { maxPricePerPerson: raised });
  }

  function explainMissingItems() {
    if (noCombination?.reason === "budget") {
      return budgetWarning("noCombination.budget", noCombination.nearestTotal, noCombination.currency);
    }
    const prices = results.map(({ droppedFor }) => droppedFor.budget?.nearest).filter(Boolean);
    if (prices.length && !results.some(({ items }) => items.length) && answer.tags.length < 2) {
      return budgetWarning("overBudget", Math.min(...prices), answer.slots.currency);
    }
    if (answer.needs.length || !results.length) return null;
    if (lacking.length) return warning(t("lacking", { tags: formatList(lacking.map(tagName)) }));
    const key = `noCombination.${noCombination?.reason}`;
    return t.has(key) && warning(t(key));
  }

  const { results, unmatched, excluded, noCombination } = answer;
  const failed = results.filter(hasFailed);
  const names = [...new Set(failed.map(({ entityName }) => entityName))];
  const lacking = answer.lacking.filter((tag) => !failed.some(({ tags }) => tags.includes(tag)));
  return [
    names.length > 0 && warning(t("noAnswerFrom", { names: formatList(names), n: names.length }), t("retry"), {}),
    unmatched.length > 0 && warning(t("unmatched", { words: unmatched.join("”, “") })),
    explainMissingItems(),
    excluded.length > 0 && results.length > 0 && notice("plain", t("excluded", { words: formatList(excluded) })),
  ];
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
