// The lesson's goal and the tutor's plan for it.

import { h } from "../common/dom.js";
import { badge, empty } from "../common/states.js";
import { inline, markdown } from "./text/markdown.js";
import { stageState } from "./stages.js";
import { t } from "./strings.js";

const section = (title, ...content) => h("section.stack.tight", h("h3", t(title)), content);

export function planOf({ goal, level, learnerProfile, plan, progress }) {
  const { priorKnowledge, preferences, timeAvailableMinutes: minutes } = learnerProfile ?? {};
  return [
    section(
      "goal",
      markdown(goal),
      h("p.row", badge("plain", t(`level.${level}`)), minutes && badge("plain", t("minutes", { n: minutes }))),
    ),
    plan ? planSections(plan, progress) : empty("flag", t("noPlan"), t("noPlanText")),
    (priorKnowledge || preferences) &&
      section("aboutYou", h("p.verbatim", priorKnowledge), h("p.verbatim", preferences)),
  ];
}

function planSections({ summary, outcomes, checkpoints }, progress) {
  function checkpoint({ stage, objective, evidence }) {
    const { name, mark, attributes } = stageState(stage, progress);
    return h(
      `li.${name}`,
      attributes,
      mark,
      h(
        "div",
        h("strong", t(`stage.${stage}`)),
        h("p", inline(objective)),
        h("p.muted.small", t("evidence"), inline(evidence)),
      ),
    );
  }
  return [
    section("route", markdown(summary), h("ol.checkpoints.bare", checkpoints.map(checkpoint))),
    section(
      "outcomes",
      h(
        "div.prose",
        h(
          "ul",
          outcomes.map((outcome) => h("li", inline(outcome))),
        ),
      ),
    ),
  ];
}
