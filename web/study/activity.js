// The open activity with its latest result. The form is built once an activity, so no update can disturb a draft.

import { draw, focusOn, h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { badge, empty } from "../common/states.js";
import { createAttemptForm } from "./attempt.js";
import { unsentText } from "./draft.js";
import { literal, markdown } from "./text/markdown.js";
import { resultCard, sentAnswer, unsentDraft, verdictBadge } from "./result.js";
import { t } from "./strings.js";

export function createActivity(lesson) {
  const previous = h("div");
  const heading = h("div.stack");
  const work = h("div");
  const result = h("div.stack");
  const element = h("div.stack.activity", previous, heading, work, result);
  let view, form, shown;
  let formRemoved = new AbortController();
  let sentFromHere = null;
  /** The id of the attempt that awaits review, while the learner writes its replacement. */
  let amending = null;
  /** An attempt whose reply has not come, with the id of the one before it. It may have been stored all the same. */
  let unconfirmed = null;

  // The lesson may have moved on, and then the result is at the top.
  const latestResult = () => (result.hasChildNodes() ? result : previous);

  async function send(attempt) {
    sentFromHere = attempt.blockId;
    const previousId = view.attempts.at(-1)?.id;
    const sending = { blockId: attempt.blockId, previousId };
    unconfirmed = sending;
    try {
      const { id } = await lesson.submit(attempt);
      if (unconfirmed === sending) unconfirmed = null;
      if (id === previousId) return false;
      if (!sending.confirmed) lesson.onAttempt(id);
    } catch (error) {
      if (!sending.confirmed) throw error;
    }
    if (isWritingIn(document.body) && !isWritingIn(element)) return true; // The reply was slow, and they have gone on.
    focusOn(latestResult(), { preventScroll: true });
    latestResult().scrollIntoView({ block: "nearest" });
    return true;
  }

  function confirmIfStored(last) {
    if (!unconfirmed || last?.blockId !== unconfirmed.blockId || last.id === unconfirmed.previousId) return;
    unconfirmed.confirmed = true;
    unconfirmed = null;
    form?.clearNotice();
    lesson.onAttempt(last.id);
  }

  function replaceForm(block, attempt) {
    formRemoved.abort();
    formRemoved = new AbortController();
    const signal = AbortSignal.any([formRemoved.signal, lesson.signal]);
    form = block && { blockId: block.id, ...createAttemptForm(block, attempt, lesson, { send, signal }) };
    put(work, form?.element);
  }

  function amend() {
    amending = view.attempts.at(-1).id;
    update(view);
    work.querySelector("input, textarea, [contenteditable]").focus();
  }

  function update(latest) {
    view = latest;
    const { blocks, attempts, progress } = view;
    const block = blocks.find(({ id }) => id === progress.activeBlockId);
    const last = attempts.at(-1);
    const ownAttempts = attempts.filter(({ blockId }) => blockId === block?.id);
    const attempt = ownAttempts.at(-1);
    const earlier = !attempt && last && blocks.find(({ id }) => id === last.blockId);
    const canAmend = progress.status === "awaiting_review";
    const isOpen = progress.status === "awaiting_attempt" || (canAmend && amending === attempt?.id);
    const unsent = block && !isOpen && unsentText(lesson.key, block, ownAttempts);

    confirmIfStored(last);
    if (form?.blockId !== block?.id) replaceForm(block, attempt);
    draw(previous, earlier && last, () => {
      const isNews = sentFromHere === earlier?.id || Boolean(shown && last?.review);
      return earlier && previousResult(earlier, last, isNews);
    });
    draw(heading, block?.id ?? progress.status, () => (block ? prompt(block) : nothingOpen(progress)));
    draw(result, [attempt, isOpen, canAmend, unsent], () => {
      if (!attempt) return null;
      // Numbered, or a second miss would look as if nothing had been sent.
      if (isOpen) return [h("h3", t("attemptNumber", { n: ownAttempts.length })), resultCard(block, attempt)];
      const amendButton = h("button", { type: "button", onclick: amend }, icon("pencil"), t("amend"));
      return [
        sentAnswer(block, attempt),
        resultCard(block, attempt),
        unsentDraft(block, unsent),
        canAmend && amendButton,
      ];
    });
    if (!isOpen && work.contains(document.activeElement)) focusOn(result, { preventScroll: true });
    work.hidden = !isOpen;
    heading.dataset.block = block?.id ?? "";
    scrollToNews({ blockId: block?.id, reviewedAt: last?.review?.createdAt });
  }

  /** Brings a new activity or the tutor's verdict into view. Inside a chat, that would scroll the chat. */
  function scrollToNews(now) {
    const was = shown ?? now;
    shown = now;
    if (lesson.isInChat || isWritingIn(element)) return;
    if (now.blockId && now.blockId !== was.blockId) element.scrollIntoView({ block: "start" });
    else if (now.reviewedAt && now.reviewedAt !== was.reviewedAt) latestResult().scrollIntoView({ block: "nearest" });
  }

  return { element, update, openForm: () => form };
}

const isWritingIn = (place) => place.querySelector(":is(textarea, [contenteditable]):focus");

function prompt(block) {
  return [
    h("div.stack.tight", h("div", badge("good", t(`type.${block.type}`))), h("h2", literal(block.title))),
    markdown(block.prompt),
  ];
}

function nothingOpen({ status }) {
  return status === "completed"
    ? empty("flag", t("completed"), t("completedText"))
    : empty("pencil", t("noActivity"), t("noActivityText"));
}

function previousResult(block, attempt, open) {
  const summary = h("summary", h("span", literal(t("previous", { title: block.title }))), verdictBadge(attempt));
  return h("details.fold", { open }, summary, resultCard(block, attempt));
}
