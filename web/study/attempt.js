// Where the learner answers an activity, says why and how sure they are, and sends it.
// It is not a <form>: a chat host's sandbox may forbid those.

import { actionButton, field, optionalField } from "../common/controls.js";
import { h, newId, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { notice, outcomeArea } from "../common/states.js";
import { codeAnswer } from "./code.js";
import { openDraft } from "./draft.js";
import { literal } from "./markdown.js";
import { t } from "./strings.js";

const MAX_ANSWER = 50_000;
const MAX_REASONING = 12_000;

/** `send` resolves to whether the attempt was a new one. */
export function attemptForm(block, lastAttempt, lesson, send) {
  const draft = openDraft(lesson.key, block, lastAttempt);
  const answer = { quiz: quizAnswer, code: codeAnswer, reflection: writtenAnswer }[block.type](block, draft, lesson);
  const levels = [1, 2, 3].map((value) => ({ value, label: t(`confidence.${value}`) }));
  const confidence = radios("div.segments", t("confidence"), levels, draft, "confidence");
  const reasoning = textFor(draft, "reasoning", { rows: 2, maxlength: MAX_REASONING });
  const outcome = outcomeArea();

  function askFor(part, message) {
    put(outcome, notice("warn", t(message)));
    part.querySelector("input, textarea, [contenteditable]").focus();
  }

  async function submit() {
    const given = block.type === "quiz" ? { choice: draft.choice } : { answer: draft.answer };
    if (block.type === "quiz" ? given.choice == null : !given.answer.trim())
      return askFor(answer.element, `missing.${block.type}`);
    if (given.answer?.length > MAX_ANSWER) return askFor(answer.element, "tooLong");
    if (!draft.confidence) return askFor(confidence, "missing.confidence");
    const attempt = { blockId: block.id, ...given, reasoning: draft.reasoning, confidence: draft.confidence };
    try {
      const isNew = await send({ ...attempt, runtimeEvidence: await answer.evidence?.() });
      if (!isNew) put(outcome, notice("warn", t("sameAgain")));
    } catch (error) {
      if (error.code !== "too_large") throw error;
      put(outcome, notice("warn", t("tooTangled")));
    }
  }

  return h(
    "div.stack",
    { oninput: () => put(outcome) },
    answer.element,
    block.type !== "reflection" && optionalField(t("reasoning"), reasoning),
    confidence,
    outcome,
    actionButton("button.primary", [t("send"), icon("arrow")], outcome, submit),
  );
}

function quizAnswer(block, draft) {
  const options = block.options.map((option, value) => ({ value, label: literal(option) }));
  return { element: radios("div.options", t("chooseOne"), options, draft, "choice") };
}

function writtenAnswer(_block, draft) {
  return { element: field(t("yourAnswer"), textFor(draft, "answer", { rows: 7 }), t("ownWords")) };
}

function textFor(draft, part, attributes) {
  const textarea = h("textarea", { ...attributes, oninput: () => draft.save({ [part]: textarea.value }) });
  textarea.value = draft[part];
  return textarea;
}

function radios(selector, legend, choices, draft, part) {
  const name = newId();
  const radio = (value) =>
    h("input", { type: "radio", name, checked: draft[part] === value, onchange: () => draft.save({ [part]: value }) });
  return h(
    "fieldset",
    h("legend", legend),
    h(
      selector,
      choices.map(({ value, label }) => h("label", radio(value), h("span", label))),
    ),
  );
}
