// Where the learner is among the four stages, and what happens next.

import { draw, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { t } from "./strings.js";

const STAGES = ["predict", "practice", "explain", "transfer"];

export function stageState(stage, { stage: current, completedStages }) {
  if (completedStages.includes(stage))
    return { name: "done", mark: h("span.mark", icon("check"), h("span.unseen", t("stageDone"))), attributes: {} };
  const mark = h("span.mark", { "aria-hidden": true }, STAGES.indexOf(stage) + 1);
  return stage === current
    ? { name: "current", mark, attributes: { "aria-current": "step" } }
    : { name: "ahead", mark, attributes: {} };
}

export function createStages() {
  const steps = h("ol.stages.bare", { "aria-label": t("stages") });
  const next = h("p.next", { role: "status" });

  function update({ progress, agent, demo }) {
    draw(steps, progress, () =>
      STAGES.map((stage) => {
        const { name, mark, attributes } = stageState(stage, progress);
        return h(`li.${name}`, attributes, mark, h("span.name", t(`stage.${stage}`)));
      }),
    );
    draw(next, nextStep(progress, agent, demo), (key) => t(key));
  }

  return { steps, next, update };
}

function nextStep({ status, stage, lastAttemptId }, agent, demo) {
  if (agent.enabled && agent.session.phase === "failed" && agent.session.waiting) return "next.failed";
  if (status === "completed") return demo ? "next.completed" : "next.morePractice";
  if (status === "awaiting_attempt") return lastAttemptId ? "next.again" : `next.${stage}`;
  return agent.session.active ? "next.working" : `next.${status}`;
}

/** The same in one line, for a list of lessons. */
export function stageMeter(progress) {
  const done = progress.completedStages.length === STAGES.length;
  const pips = STAGES.map((stage) => h(`i.${stageState(stage, progress).name}`));
  return h("span.meter.muted.small", h("span", pips), t(done ? "completed" : `stage.${progress.stage}`));
}
