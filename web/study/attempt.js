// Where the learner answers an activity, says why and how sure they are, and sends it.

import { actionButton, optionalField } from "../common/controls.js";
import { h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { notice, outcomeArea } from "../common/states.js";
import { boundText, mathsProblem, quizAnswer, radios, typedAnswer, writtenAnswer } from "./answers.js";
import { codeAnswer } from "./code/code.js";
import { openDraft } from "./draft.js";
import { t } from "./strings.js";

const MAX_ANSWER = 50_000;
const MAX_REASONING = 12_000;
const ANSWERS = { quiz: quizAnswer, answer: typedAnswer, code: codeAnswer, reflection: writtenAnswer };

/**
 * `send` resolves to whether the attempt was a new one, and `signal` says when the form is gone.
 * Returns the element, the draft, and `clearNotice()`.
 */
export function createAttemptForm(block, lastAttempt, lesson, { send, signal }) {
  const draft = openDraft(lesson.key, block, lastAttempt, signal);
  const answer = ANSWERS[block.type](block, draft, lesson, signal);
  const levels = [1, 2, 3].map((value) => ({ value, label: t(`confidence.${value}`) }));
  const confidence = radios("div.segments", t("confidence"), levels, draft, "confidence");
  const reasoning = boundText("textarea", { rows: 2, maxlength: MAX_REASONING }, draft, "reasoning");
  const outcome = outcomeArea();
  const warn = (message) => put(outcome, notice("warn", message));
  const clearNotice = () => put(outcome);

  function askFor(part, message) {
    warn(message);
    part.querySelector("input, textarea, [contenteditable]").focus();
  }

  async function submit() {
    const response = answer.response();
    if (!response) return askFor(answer.element, t(`missing.${block.type}`));
    if (response.answer?.length > MAX_ANSWER) return askFor(answer.element, t("tooLong"));
    if (!draft.confidence) return askFor(confidence, t("missing.confidence"));
    const attempt = { blockId: block.id, ...response, reasoning: draft.reasoning, confidence: draft.confidence };
    try {
      const isNew = await send({ ...attempt, runtimeEvidence: await answer.evidence?.() });
      if (!isNew) warn(t("sameAgain"));
    } catch (error) {
      if (mathsProblem(error)) askFor(answer.element, mathsProblem(error));
      else if (error.code === "too_large" && block.checks?.length) warn(t("tooTangled"));
      else throw error;
    }
  }

  const element = h(
    "div.stack",
    { oninput: clearNotice },
    answer.element,
    block.type !== "reflection" && optionalField(t("reasoning"), reasoning),
    confidence,
    outcome,
    actionButton("button.primary", [t("send"), icon("arrow")], outcome, submit),
  );
  return { element, draft, clearNotice };
}
