// The small facts that the city's cards share: tags, prices, days and warnings.

import { h } from "../common/dom.js";
import { formatDate, formatNumber } from "../common/i18n.js";
import { badge, notice } from "../common/states.js";
import { t } from "./strings.js";

export const TAGS = [
  "food",
  "dessert",
  "grocery",
  "music",
  "movie",
  "event",
  "activity",
  "lodging",
  "transport",
  "health",
  "beauty",
  "fitness",
  "finance",
];

/** A tag that the keeper added has no translation. */
export const tagName = (tag) => (TAGS.includes(tag) ? t(`tag.${tag}`) : tag);

export const tagBadges = (tags) => tags.map((tag) => badge("plain", tagName(tag)));

export function money(amount, currency) {
  if (amount === 0) return t("free");
  const style = /^[A-Z]{3}$/.test(currency) ? { style: "currency", currency } : { minimumFractionDigits: 2 };
  return formatNumber(amount, { ...style, trailingZeroDisplay: "stripIfInteger" });
}

export const day = (date) =>
  formatDate(new Date(`${date}T12:00`), { weekday: "short", day: "numeric", month: "short" }) || date;

export const joined = (...facts) => facts.filter(Boolean).join(" · ");

export const warningsOf = (warnings = []) => warnings.map((warning) => notice("warn", h("p", { lang: "en" }, warning)));

export const wordsIn = (text) =>
  text
    .split(",")
    .map((word) => word.trim())
    .filter(Boolean);

/** "Café do Zé" becomes "cafe-do-ze". */
export function idFrom(name) {
  return name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 64)
    .replace(/^-|-$/g, "");
}

export const ID_RULE = { pattern: "[a-z0-9][a-z0-9_\\-]*", maxlength: 64, autocapitalize: "off", spellcheck: "false" };
