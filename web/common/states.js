// How the pages say that something is empty, waiting, done or wrong.

import { h, put } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./strings.js";

const ICON_OF_TONE = { good: "check", warn: "alert", bad: "alert", plain: "info" };

export const badge = (tone, ...content) => h(`span.badge.${tone}`, content);

export const waiting = (text) => h("p.waiting", { role: "status" }, text);

export function notice(tone, ...content) {
  return h(`div.notice.${tone}`, icon(ICON_OF_TONE[tone]), h("div.stack.tight", content));
}

export function empty(iconName, title, text, ...actions) {
  return h("div.empty", icon(iconName), h("h3", title), h("p.muted", text), actions);
}

/** A headline in the reader's language, over the server's own words, which are English. */
export function failure(error, ...more) {
  const headline = t(`error.${error.code}`, {}, "error.other");
  return notice("bad", h("strong", headline), error.message && h("p.verbatim", { lang: "en" }, error.message), more);
}

/** Where an action reports. It is in the page from the start, or a screen reader would not announce it. */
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
