// Spaced review: the learner answers from memory, then sees the reference, then says how it went.

import { actionButton, field, form } from "../common/controls.js";
import { draw, focusOn, h, put } from "../common/dom.js";
import { fromNow } from "../common/i18n.js";
import { icon } from "../common/icons.js";
import { badge, empty, failure, notice, outcomeArea, waiting } from "../common/states.js";
import { keepDraft, setValue } from "../common/storage.js";
import { literal, markdown } from "../study/text/markdown.js";
import { t } from "./strings.js";
import { server } from "./transport.js";

const RATINGS = ["again", "hard", "good", "easy"];
const REFRESH_MS = 60_000;

export function reviewPage(library, signal) {
  const outcome = outcomeArea();
  const current = h("div");
  const later = h("section.stack.tight");
  /** The card on screen, which stays there until it is rated or deleted, here or in another tab. */
  let shown = null;

  async function load() {
    put(current, waiting(t("loading")));
    try {
      await library.refresh();
    } catch (error) {
      return put(current, failure(error, h("button", { type: "button", onclick: load }, t("retry"))));
    }
    library.onChange(update, { signal });
    addEventListener("focus", library.refreshCardsQuietly, { signal });
    const timer = setInterval(() => document.hidden || library.refreshCardsQuietly(), REFRESH_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    update();
  }

  function update() {
    const isUnchanged = ({ id, timesReviewed }) => id === shown?.id && timesReviewed === shown.timesReviewed;
    const due = library.dueCards();
    if (!library.cards().some(isUnchanged)) shown = due[0];
    const others = library.cards().filter(({ id }) => id !== shown?.id);
    const nothingDue = () => empty("check", t("nothingDue"), t(others.length ? "nothingDueText" : "noCards"));
    const state = shown ? [shown.id, shown.timesReviewed] : others.length > 0;
    draw(current, state, () => (shown ? reviewCard(shown, rate, deleteButton(shown)) : nothingDue()));
    const rows = others.map((card) => ({ card, when: due.includes(card) ? null : fromNow(card.dueAt) }));
    draw(
      later,
      rows,
      () => rows.length > 0 && [h("h2", t("comingUp")), h("ul.rows.upcoming.bare", rows.map(upcoming))],
    );
  }

  async function rate(card, rating) {
    try {
      const { concept, dueAt } = await library.rateCard(card, rating);
      put(outcome, notice("good", t("comesBack", { concept, when: fromNow(dueAt) })));
    } catch (error) {
      if (error.code !== "illegal_move" && error.code !== "not_found") throw error;
      await library.refresh();
      put(outcome, notice("plain", t("ratedElsewhere", card)));
    }
  }

  function deleteButton(card) {
    const label = [icon("trash"), h("span.unseen", t("deleteCard", card))];
    return actionButton(
      "button.quiet",
      label,
      outcome,
      () => confirm(t("deleteCardQuestion", card)) && library.deleteCard(card),
    );
  }

  function upcoming({ card, when }) {
    function practise() {
      shown = card;
      update();
      focusOn(current);
    }
    return h(
      "li",
      h(
        "div",
        h("strong", literal(card.concept)),
        h("p.muted.small", when ?? badge("warn", t("dueNow")), " · ", card.lessonTitle),
      ),
      h("button.quiet", { type: "button", onclick: practise }, t("practise")),
      deleteButton(card),
    );
  }

  load();
  const header = h("header.stack.tight", h("h1", t("review")), h("p.lead.muted", t("reviewLead")));
  return h("div.page.narrow", header, outcome, current, later);
}

function reviewCard(card, rate, deleteButton) {
  const answer = keepDraft(h("textarea", { required: true, rows: 4, maxlength: 12_000 }), `card.${card.id}`);
  const step = h("div");
  async function reveal() {
    Object.assign(card, await server.answerCard(card, answer.value));
    setValue(answer, "");
    put(step, comparison(card, rate));
  }
  put(
    step,
    card.referenceAnswer
      ? comparison(card, rate)
      : form("form.stack", [field(t("fromMemory"), answer), h("button.primary", t("reveal"))], reveal),
  );
  const source = h("a.small", { href: `#${card.lessonKey}` }, card.lessonTitle);
  return h(
    "article.card.stack",
    h("div.stack.tight", h("div.row.spread", source, deleteButton), h("h2", literal(card.concept))),
    markdown(card.prompt),
    step,
  );
}

function comparison(card, rate) {
  const outcome = outcomeArea();
  const ratingButton = (rating) =>
    actionButton("button", [t(`rating.${rating}`), h("span.muted.small", t(`rating.${rating}.means`))], outcome, () =>
      rate(card, rating),
    );
  return h(
    "div.stack",
    h("div.stack.tight", h("span.eyebrow", t("youWrote")), h("p.answer.verbatim", card.answer)),
    h("div.result.good.stack.tight", h("span.eyebrow", t("reference")), markdown(card.referenceAnswer)),
    h("fieldset", h("legend", t("howWasIt")), h("div.ratings", RATINGS.map(ratingButton))),
    outcome,
  );
}
