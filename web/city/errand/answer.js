// An answer of the city: its questions, combinations and items, what went wrong, and the calls behind it.

import { h } from "../../common/dom.js";
import { renderWarnings } from "../format.js";
import { renderCalls } from "./calls.js";
import { renderCombinations } from "./combinations.js";
import { renderEntityResults } from "./entity-results.js";
import { renderNeedsForm } from "./needs.js";
import { renderNothingFound, renderShortfalls } from "./shortfalls.js";
import { t } from "./strings.js";

/** `actions` are the errand's. With none, as in an author's preview, the answer can only be read. */
export function renderAnswer(answer, actions = {}) {
  const { results, slots, warnings, truncated } = answer;
  const resultsByEntity = Map.groupBy(results, ({ entityId }) => entityId);

  function describe(item) {
    const ownResults = resultsByEntity.get(item.entityId);
    const source = ownResults.find(({ items }) => items.some(({ ref }) => ref === item.ref)) ?? ownResults[0];
    const bookable = ownResults.some((result) => result.actions.some(({ standalone }) => !standalone));
    return { ...item, entityName: source.entityName, tag: source.tags[0], bookable };
  }

  const sections = [...resultsByEntity.values()]
    .map((ownResults) => renderEntityResults(ownResults, slots.currency, describe, actions))
    .filter(Boolean);
  const notices = [
    renderWarnings(warnings),
    truncated && renderWarnings([truncated]),
    renderShortfalls(answer, actions),
  ];
  return [
    renderNeeds(answer, actions),
    h("div.stack.tight.notices", notices),
    renderCombinations(answer, describe, actions),
    sections,
    !sections.length && renderNothingFound(answer),
    renderCalls(answer, actions.compact),
  ];
}

function renderNeeds({ needs, language }, { refine }) {
  if (!needs.length) return null;
  const questions = refine
    ? renderNeedsForm({ needs, language }, {}, t("search"), (facts) => refine({ facts }, needs))
    : needs.map(({ question }) => h("p", question));
  return h("section.card.stack.questions", h("h3", t("needsTitle", { n: needs.length })), questions);
}
