// Builds the badges and notices which say that something is empty, waiting, done or wrong.

import { h, put } from "./dom.js";
import { currentLanguage } from "./i18n.js";
import { icon } from "./icons.js";
import { t } from "./strings.js";

const ICON_BY_TONE = { good: "check", warn: "alert", bad: "alert", plain: "info" };
// For these, our own sentence says all, and the server's message is advice to a model.
const CODES_WITHOUT_DETAILS = ["magic_word_missing", "magic_word_wrong", "magic_word_not_configured", "item_gone"];

export const badge = (tone, ...content) => h(`span.badge.${tone}`, content);

export const waiting = (text) => h("p.waiting", { role: "status" }, text);

export function notice(tone, ...content) {
  return h(`div.notice.${tone}`, icon(ICON_BY_TONE[tone]), h("div.stack.tight", content));
}

export function empty(iconName, title, text, ...actions) {
  return h("div.empty", icon(iconName), h("h3", title), h("p.muted", text), actions);
}

/** Shows the server's own words, which are English. For a reader of Portuguese they are folded away. */
export function serverText(text) {
  if (!text) return null;
  const paragraph = h("p.small.verbatim", { lang: "en" }, text);
  if (currentLanguage() === "en") return paragraph;
  return h("details.small", h("summary.muted", t("serverText")), paragraph);
}

/**
 * Explains an error in the reader's language: by its `reason` if it has one that is known, or else by its code.
 * Whoever passes an error on may give it a sentence of `advice`.
 */
export function failure(error, ...more) {
  const keys = [`error.${error.code}.${error.details?.reason}`, `error.${error.code}`, "error.other"];
  const headline = t(keys.find(t.has));
  const details = !CODES_WITHOUT_DETAILS.includes(error.code) && serverText(error.message);
  return notice("bad", h("strong", headline), error.advice && h("p", error.advice), details, more);
}

/** Builds the place where an action reports. It is in the page from the start, or a screen reader would not announce it. */
export const outcomeArea = () => h("div.outcome", { "aria-live": "polite" });

/** Runs `work` once at a time, and shows its failure. The button is never disabled, as that would drop the focus. */
export async function whileBusy(button, outcome, work) {
  if (button.ariaBusy) return;
  button.ariaBusy = button.ariaDisabled = "true";
  put(outcome);
  try {
    await work();
  } catch (error) {
    put(outcome, failure(error));
    outcome.scrollIntoView({ block: "nearest" });
  } finally {
    button.ariaBusy = button.ariaDisabled = null;
  }
}
