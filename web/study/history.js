// Every activity so far with its attempts, latest first.

import { drawList, h } from "../common/dom.js";
import { badge } from "../common/states.js";
import { unsentText } from "./draft.js";
import { literal, markdown } from "./text/markdown.js";
import { resultCard, sentAnswer, unsentDraft, verdictBadge } from "./result.js";
import { t } from "./strings.js";

export function createHistory({ key }) {
  const list = h("div.stack.tight");
  const element = h("section.stack.tight", h("h3", t("history")), list);

  function update({ blocks, attempts, progress }) {
    const attemptsOf = Map.groupBy(attempts, ({ blockId }) => blockId);
    const entries = blocks
      .filter(({ id, withdrawn }) => withdrawn || attemptsOf.has(id))
      .map((block) => {
        const own = attemptsOf.get(block.id) ?? [];
        return { block, attempts: own, unsent: block.id !== progress.activeBlockId && unsentText(key, block, own) };
      });
    element.hidden = !entries.length;
    drawList(list, entries.reverse(), fold);
  }

  return { element, update };
}

function fold(entry) {
  const { block, attempts, unsent } = entry;
  const summary = h(
    "summary",
    h("span", literal(block.title)),
    unsent && badge("warn", t("hasDraft")),
    block.withdrawn ? badge("plain", t("withdrawn")) : verdictBadge(attempts.at(-1)),
  );
  const details = h("details.fold", { "data-block": block.id }, summary);
  // A lesson can hold a thousand attempts, so they are drawn when asked for.
  details.addEventListener("toggle", () => details.append(contents(entry)), { once: true });
  return details;
}

function contents({ block, attempts, unsent }) {
  const numbered = (attempt, index) => [
    h("h4", t("attemptNumber", { n: index + 1 })),
    sentAnswer(block, attempt),
    resultCard(block, attempt),
  ];
  return h("div.stack", markdown(block.prompt), attempts.map(numbered), unsentDraft(block, unsent));
}
