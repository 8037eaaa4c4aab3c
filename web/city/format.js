// Formats the prices, days and lists that the city's cards share.

import { h } from "../common/dom.js";
import { formatDate, formatNumber } from "../common/i18n.js";
import { notice, serverText } from "../common/states.js";
import { t } from "./strings.js";

export function formatMoney(amount, currency) {
  if (amount === 0) return t("free");
  const style = /^[A-Z]{3}$/.test(currency) ? { style: "currency", currency } : { minimumFractionDigits: 2 };
  return formatNumber(amount, { ...style, trailingZeroDisplay: "stripIfInteger" });
}

/** Turns "2026-11-07" into "Sat 7 Nov". Any other text is returned as it is. */
export function formatDay(date) {
  if (!/^\d{4}-\d\d-\d\d$/.test(date)) return date;
  return formatDate(new Date(`${date}T12:00`), { weekday: "short", day: "numeric", month: "short" }) || date;
}

/** Returns the visitor's own date, so that "tomorrow" is their tomorrow wherever the server is. */
export function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Turns a programmer's name, such as "seat_class" or "seatClass", into "Seat class". */
export function formatName(name) {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[_-]+/g, " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const joinFacts = (...facts) => facts.filter(Boolean).join(" · ");

export function splitList(text) {
  return text
    .split(",")
    .map((word) => word.trim())
    .filter(Boolean);
}

export function renderWarnings(warnings = []) {
  return warnings.map((warning) => notice("warn", h("strong", t("warning")), serverText(warning)));
}

/** Builds a list of labels and values from `[label, value]` pairs, leaving out those with no value. */
export function renderFacts(pairs) {
  const known = pairs.filter(([, value]) => value);
  return h(
    "dl.facts.small",
    known.map(([label, value]) => [h("dt.muted", label), h("dd", value)]),
  );
}
