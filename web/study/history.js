// Every activity so far with its attempts, latest first.

import { drawList, h } from "../common/dom.js";
import { badge } from "../common/states.js";
import { savedDraft } from "./draft.js";
import { markdown } from "./markdown.js";
import { answerOf, resultCard, sentAnswer, verdictBadge } from "./result.js";
import { t } from "./strings.js";

export function createHistory({ key }) {
  const list = h("div.stack.tight");
  const element = h("section.stack.tight", h("h3", t("history")), list);

  function update({ blocks, attempts, demo }) {
    const byBlock = Map.groupBy(attempts, ({ blockId }) => blockId);
    const entries = blocks
      .filter(({ id, withdrawn }) => withdrawn || byBlock.has(id))
      .map((block) => ({ block, attempts: byBlock.get(block.id) ?? [] }));
    element.hidden = !entries.length;
    drawList(list, entries.reverse(), (entry) => fold(entry, demo));
  }

  function fold({ block, attempts }, demo) {
    const mark = block.withdrawn ? badge("plain", t("withdrawn")) : verdictBadge(attempts.at(-1), demo);
    const details = h("details.fold", { "data-block": block.id }, h("summary", h("span", block.title), mark));
    // A lesson can hold a thousand attempts, so they are drawn when asked for.
    details.addEventListener("toggle", () => details.append(body(block, attempts, demo)), { once: true });
    return details;
  }

  function body(block, attempts, demo) {
    const draft = savedDraft(key, block);
    const unsent = block.withdrawn && draft.answer && draft.answer !== attempts.at(-1)?.answer;
    const entry = (attempt, index) => [
      h("h4", t("attemptNumber", { n: index + 1 })),
      sentAnswer(block, attempt),
      resultCard(block, attempt, demo),
    ];
    return h(
      "div.stack",
      markdown(block.prompt),
      attempts.map(entry),
      unsent && [h("h4", t("unsentDraft")), answerOf(block, draft)],
    );
  }

  return { element, update };
}
