// The open activity with its latest result. The form is built once an activity, so no update can disturb a draft.

import { draw, focusOn, h } from "../common/dom.js";
import { badge, empty } from "../common/states.js";
import { attemptForm } from "./attempt.js";
import { markdown } from "./markdown.js";
import { resultCard, sentAnswer, verdictBadge } from "./result.js";
import { t } from "./strings.js";

export function createActivity(lesson) {
  const previous = h("div");
  const heading = h("div.stack");
  const work = h("div");
  const result = h("div.stack");
  const element = h("div.stack.activity", previous, heading, work, result);
  let sentHere = null;
  let last, shown;

  // The lesson may have moved on, and then the result is at the top.
  const latestResult = () => (result.hasChildNodes() ? result : previous);

  async function send(attempt) {
    const before = last;
    sentHere = attempt.blockId;
    const { id } = await lesson.submit(attempt);
    if (id === before?.id) return false;
    if (writingIn(document.body) && !writingIn(element)) return true; // The reply was slow, and they have gone on.
    focusOn(latestResult(), { preventScroll: true });
    latestResult().scrollIntoView({ block: "nearest" });
    return true;
  }

  function update({ blocks, attempts, progress, demo }) {
    const block = blocks.find(({ id }) => id === progress.activeBlockId && progress.status !== "completed");
    last = attempts.at(-1);
    const attempt = block && last?.blockId === block.id ? last : null;
    const earlier = !attempt && last && blocks.find(({ id }) => id === last.blockId);
    const open = progress.status === "awaiting_attempt";

    draw(previous, earlier && last, () => earlier && previousResult(earlier, last, demo, sentHere === earlier.id));
    draw(heading, block?.id ?? progress.status, () => (block ? prompt(block) : nothingOpen(progress)));
    draw(work, block?.id, () => block && attemptForm(block, attempt, lesson, send));
    draw(result, [attempt, open], () => {
      if (!attempt) return null;
      // Numbered, or a second miss would look as if nothing had been sent.
      const n = attempts.filter(({ blockId }) => blockId === block.id).length;
      return [open ? h("h3", t("attemptNumber", { n })) : sentAnswer(block, attempt), resultCard(block, attempt, demo)];
    });
    if (!open && work.contains(document.activeElement)) focusOn(result, { preventScroll: true });
    work.hidden = !open;
    heading.dataset.block = block?.id ?? "";
    showNews({ blockId: block?.id, reviewedAt: last?.review?.createdAt });
  }

  /** A new activity or the tutor's verdict comes into view. Inside a chat, that would scroll the chat. */
  function showNews(now) {
    const was = shown ?? now;
    shown = now;
    if (lesson.standsAlone || writingIn(element)) return;
    if (now.blockId && now.blockId !== was.blockId) element.scrollIntoView({ block: "start" });
    else if (now.reviewedAt && now.reviewedAt !== was.reviewedAt) latestResult().scrollIntoView({ block: "nearest" });
  }

  return { element, update };
}

const writingIn = (place) => place.querySelector(":is(textarea, [contenteditable]):focus");

function prompt(block) {
  return [
    h("div.stack.tight", h("div", badge("good", t(`type.${block.type}`))), h("h2", block.title)),
    markdown(block.prompt),
  ];
}

function nothingOpen({ status }) {
  return status === "completed"
    ? empty("flag", t("completed"), t("completedText"))
    : empty("pencil", t("noActivity"), t("noActivityText"));
}

function previousResult(block, attempt, demo, open) {
  const summary = h("summary", h("span", t("previous", { title: block.title })), verdictBadge(attempt, demo));
  return h("details.fold", { open }, summary, resultCard(block, attempt, demo));
}
