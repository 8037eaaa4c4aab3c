// What came of an attempt: the automatic result, the browser's own run and the tutor's review, kept apart.

import { h } from "../common/dom.js";
import { formatNumber } from "../common/i18n.js";
import { icon } from "../common/icons.js";
import { badge, notice } from "../common/states.js";
import { codeBlock, literal, markdown } from "./text/markdown.js";
import { timeLimitOf } from "./code/runner.js";
import { resultTable } from "./code/sql-results.js";
import { t } from "./strings.js";

const TONES = { passed: "good", needs_work: "warn" };
const ICONS = { passed: "check", needs_work: "repeat", pending_review: "clock", recorded: "check" };

/** Gives each attempt of the view its `verdict`. Only the lesson's latest attempt can still be waiting for review. */
export function withVerdicts(view) {
  const latestOf = new Map(view.attempts.map(({ id, blockId }) => [blockId, id]));
  function verdictOf({ id, blockId, result, review }) {
    if (review) return review.passed ? "passed" : "needs_work";
    if (result.status !== "pending_review") return result.status;
    if (view.demo) return "recorded";
    if (id === view.progress.lastAttemptId) return "pending_review";
    return latestOf.get(blockId) === id ? "unreviewed" : "amended";
  }
  return {
    ...view,
    attempts: view.attempts.map((attempt) => ({ ...attempt, verdict: verdictOf(attempt), demo: view.demo })),
  };
}

export const verdictBadge = ({ verdict }) => badge(TONES[verdict] ?? "plain", t(`verdict.${verdict}`));

export function resultCard(block, { id, verdict, demo, result, review, runtimeEvidence }) {
  const part = (title, content) => h("div.stack.tight", h("span.eyebrow", t(title)), content);
  return h(
    `div.result.stack.${TONES[verdict] ?? "plain"}`,
    { "data-attempt": id },
    h("p.verdict", icon(ICONS[verdict] ?? "info"), t(`verdict.${verdict}`)),
    review
      ? part(demo ? "demoReview" : "tutorReview", markdown(review.feedback))
      : h("p", t(sentenceFor(block, verdict))),
    result.checks?.length > 0 && part("automaticChecks", checkList(result.checks)),
    block.explanation && verdict === "passed" && markdown(block.explanation),
    runtimeEvidence && part("browserRun", runReport(runtimeEvidence, block)),
  );
}

function sentenceFor({ type, multiple }, verdict) {
  const kind = multiple ? "multiple" : type;
  return verdict in TONES ? `result.${kind}.${verdict}` : `result.${verdict}`;
}

function answerOf(block, { answer, choice, choices }) {
  if (block.type === "code") return codeBlock(answer);
  if (block.type !== "quiz") return h("p.answer.verbatim", block.type === "answer" ? answer : literal(answer));
  return (choices ?? [choice]).map((position) => h("div.answer.verbatim", literal(block.options[position])));
}

export function unsentDraft(block, answer) {
  return answer && h("div.stack.tight", h("span.eyebrow", t("unsentDraft")), answerOf(block, { answer }));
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

/** A run on this page has its `table`; a stored one has only that table's text, as `output`. */
export function runReport({ status, checks, output, table, error, unfinished }, { language }) {
  const seconds = formatNumber(timeLimitOf(language));
  const isQuiet = status === "passed" && !checks?.length && !output && !unfinished;
  return h(
    "div.stack.tight",
    unfinished && notice("warn", t("stillWaiting")),
    !unfinished && status === "timeout" && notice("warn", t("stopped", { seconds })),
    checks?.length > 0 && checkList(checks),
    table ? resultTable(table) : output && [h("span.eyebrow", t("output")), codeBlock(output)],
    error &&
      notice("bad", error.includes("\n") ? h("div.traceback", { tabindex: 0 }, error) : h("span.verbatim", error)),
    isQuiet && h("p.muted", t(language === "sql" ? "noQuery" : "ranQuietly")),
  );
}
