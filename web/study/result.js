// What came of an attempt: the automatic result, the browser's own run and the tutor's review, kept apart.

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { badge, notice } from "../common/states.js";
import { codeBlock, literal, markdown } from "./markdown.js";
import { t } from "./strings.js";

const TONES = { passed: "good", needs_work: "warn", pending_review: "plain", recorded: "plain" };
const ICONS = { passed: "check", needs_work: "repeat", pending_review: "clock", recorded: "check" };

function verdictOf({ result, review }, demo) {
  if (review) return review.passed ? "passed" : "needs_work";
  return demo && result.status === "pending_review" ? "recorded" : result.status;
}

export function verdictBadge(attempt, demo) {
  const verdict = verdictOf(attempt, demo);
  return badge(TONES[verdict], t(`verdict.${verdict}`));
}

export function resultCard(block, attempt, demo) {
  const verdict = verdictOf(attempt, demo);
  const { result, review, runtimeEvidence } = attempt;
  const part = (title, content) => h("div.stack.tight", h("span.eyebrow", t(title)), content);
  return h(
    `div.result.stack.${TONES[verdict]}`,
    h("p.verdict", icon(ICONS[verdict]), t(`verdict.${verdict}`)),
    review ? part("tutorReview", markdown(review.feedback)) : h("p", t(sentenceFor(block, verdict))),
    result.checks?.length > 0 && part("automaticChecks", checkList(result.checks)),
    block.explanation && result.status === "passed" && markdown(block.explanation),
    runtimeEvidence && part("browserRun", runReport(runtimeEvidence)),
  );
}

function sentenceFor({ type }, verdict) {
  return verdict === "passed" || verdict === "needs_work" ? `result.${type}.${verdict}` : `result.${verdict}`;
}

export function answerOf(block, { answer, choice }) {
  if (block.type === "code") return codeBlock(answer);
  return h("p.answer.verbatim", block.type === "quiz" ? literal(block.options[choice]) : answer);
}

export function sentAnswer(block, attempt) {
  const facts = [
    t(`confidence.${attempt.confidence}`),
    attempt.hintsUsed > 0 && t("hintsUsed", { n: attempt.hintsUsed }),
  ];
  return h(
    "div.stack.tight",
    h("span.eyebrow", t("yourAnswer")),
    answerOf(block, attempt),
    attempt.reasoning && h("p.muted.verbatim", attempt.reasoning),
    h("p.muted.small", facts.filter(Boolean).join(" · ")),
  );
}

/** A check with no `passed` has not been run yet. */
export function checkList(checks) {
  const mark = (passed) => [
    icon(passed ? "check" : "close"),
    h("span.unseen", t(passed ? "checkPassed" : "checkFailed")),
  ];
  const row = ({ label, passed, error }) =>
    passed == null
      ? h("li.open", h("span", literal(label)))
      : h(`li.${passed ? "good" : "bad"}`, mark(passed), h("span", literal(label), error && [" ", h("code", error)]));
  return h("ul.checks.bare", checks.map(row));
}

export function runReport({ status, checks, output, error }) {
  return h(
    "div.stack.tight",
    status === "timeout" && notice("warn", t("stopped")),
    error && notice("bad", h("span.verbatim", error)),
    checks?.length > 0 && checkList(checks),
    output && [h("span.eyebrow", t("output")), codeBlock(output)],
    status === "passed" && !checks?.length && !output && h("p.muted", t("ranQuietly")),
  );
}
