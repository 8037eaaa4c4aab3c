// Points to a figure or a tutor's feedback that arrived out of sight, until the learner has seen it.

import { drawList, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { literal } from "./text/markdown.js";
import { isFigure } from "./materials.js";
import { t } from "./strings.js";

const MAX_SHOWN = 3;

/** `root` holds what the news is about, `show(selector, blockId)` brings it into view, and `onCount` hears how much is unseen. */
export function createNews(root, { show, onCount }) {
  const element = h("div.news", { role: "status" });
  const observer = new IntersectionObserver(onSight, { rootMargin: "0px 0px -60px 0px" });
  let known = null;
  let unseen = [];

  function onSight(entries) {
    const visible = entries.filter(({ isIntersecting }) => isIntersecting).map(({ target }) => target);
    dismiss((item) => visible.some((target) => target.matches(item.selector)));
  }

  function dismiss(isSeen) {
    unseen = unseen.filter((item) => !isSeen(item));
    drawList(element, unseen.slice(-MAX_SHOWN), cue);
    onCount(unseen.length);
  }

  function cue({ id, selector, blockId, kind, title }) {
    function onclick() {
      show(selector, blockId);
      dismiss((item) => item.id === id);
    }
    const label = h("span", h("strong", t(`news.${kind}`)), " ", literal(title));
    return h("button.small", { type: "button", onclick }, label, icon("arrow"));
  }

  function update(view) {
    const items = itemsOf(view);
    if (known) unseen.push(...items.filter(({ id }) => !known.has(id)));
    known = new Set(items.map(({ id }) => id));
    observer.disconnect();
    for (const { selector } of unseen) root.querySelectorAll(selector).forEach((target) => observer.observe(target));
    dismiss(({ id }) => !known.has(id));
  }

  return { element, update };
}

function itemsOf({ blocks, attempts }) {
  const figures = blocks.filter(isFigure).map(({ id, type, title }) => ({
    id,
    selector: `[data-block="${id}"] > figure`,
    blockId: id,
    kind: type,
    title,
  }));
  const feedback = attempts
    .filter(({ review }) => review)
    .map(({ id, blockId, review }) => ({
      id: id + review.createdAt,
      selector: `[data-attempt="${id}"]`,
      blockId,
      kind: "feedback",
      title: blocks.find((block) => block.id === blockId).title,
    }));
  return [...figures, ...feedback];
}
