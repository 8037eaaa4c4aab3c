// Spaced review: the learner answers from memory, then sees the reference, then says how it went.

import { actionButton, field, form } from "../common/controls.js";
import { focusOn, h, put } from "../common/dom.js";
import { fromNow } from "../common/i18n.js";
import { badge, empty, failure, notice, outcomeArea, waiting } from "../common/states.js";
import { keepDraft, setValue } from "../common/storage.js";
import { markdown } from "../study/markdown.js";
import { t } from "./strings.js";
import { server } from "./transport.js";

const RATINGS = ["again", "hard", "good", "easy"];

export function reviews(shelf) {
  const said = outcomeArea();
  const current = h("div");
  const later = h("section.stack.tight");

  async function load() {
    put(current, waiting(t("loading")));
    try {
      await shelf.refresh();
      show(shelf.dueCards()[0]);
    } catch (error) {
      put(current, failure(error, h("button", { type: "button", onclick: load }, t("retry"))));
    }
  }

  function show(card) {
    const others = shelf.cards.filter((each) => each !== card);
    put(
      current,
      card
        ? reviewCard(card, onRated)
        : empty("check", t("nothingDue"), t(others.length ? "nothingDueText" : "noCards")),
    );
    put(later, others.length > 0 && [h("h2", t("comingUp")), h("ul.upcoming.bare", others.map(upcoming))]);
  }

  function onRated(card) {
    shelf.rated(card);
    put(said, notice("good", t("comesBack", { concept: card.concept, when: fromNow(card.dueAt) })));
    show(shelf.dueCards()[0]);
  }

  function upcoming(card) {
    function practise() {
      show(card);
      focusOn(current);
    }
    const when = shelf.dueCards().includes(card) ? badge("warn", t("dueNow")) : fromNow(card.dueAt);
    return h(
      "li",
      h("div", h("strong", card.concept), h("p.muted.small", when, " · ", card.lessonTitle)),
      h("button.quiet", { type: "button", onclick: practise }, t("practise")),
    );
  }

  load();
  return h(
    "div.page.narrow",
    h("header.stack.tight", h("h1", t("review")), h("p.lead.muted", t("reviewLead"))),
    said,
    current,
    later,
  );
}

function reviewCard(card, onRated) {
  const answer = keepDraft(h("textarea", { required: true, rows: 4, maxlength: 12_000 }), `card.${card.id}`);
  const step = h("div");
  async function reveal() {
    Object.assign(card, await server.answerCard(card, answer.value));
    setValue(answer, "");
    put(step, comparison(card, onRated));
  }
  put(
    step,
    card.referenceAnswer
      ? comparison(card, onRated)
      : form("form.stack", [field(t("fromMemory"), answer), h("button.primary", t("reveal"))], reveal),
  );
  const source = h("a.small", { href: `#${card.lessonKey}` }, card.lessonTitle);
  return h(
    "article.card.stack",
    h("div.stack.tight", h("p", source), h("h2", card.concept)),
    markdown(card.prompt),
    step,
  );
}

function comparison(card, onRated) {
  const outcome = outcomeArea();
  const rate = (rating) =>
    actionButton(
      "button",
      [t(`rating.${rating}`), h("span.muted.small", t(`rating.${rating}.means`))],
      outcome,
      async () => onRated(await server.rateCard(card, rating)),
    );
  return h(
    "div.stack",
    h("div.stack.tight", h("span.eyebrow", t("youWrote")), h("p.answer.verbatim", card.answer)),
    h("div.result.good.stack.tight", h("span.eyebrow", t("reference")), markdown(card.referenceAnswer)),
    h("fieldset", h("legend", t("howWasIt")), h("div.ratings", RATINGS.map(rate))),
    outcome,
  );
}
