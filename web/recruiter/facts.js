// Shows the facts about a candidate in the same way in the list, the comparison and their own view.

import { h } from "../common/dom.js";
import { badge } from "../common/states.js";
import { formatClock } from "../interview/page.js";
import { t } from "./strings.js";

export const STATUSES = ["invited", "started", "submitted", "expired", "revoked"];
const TONE_OF_STATUS = { invited: "plain", started: "warn", submitted: "good", expired: "plain", revoked: "bad" };

export const NOTHING = "–";

export const isSolved = ({ passing, failing }) => passing > 0 && failing === 0;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const candidateLink = ({ candidate, label }) => h("a", { href: `#candidate/${candidate}` }, label);

export function statusBadges({ status, late }) {
  return [badge(TONE_OF_STATUS[status], t(`status.${status}`)), late && [" ", badge("bad", t("late"))]];
}

/** Returns the milliseconds from the start to the last submission, or null. */
export function timeTaken({ startedAt, submittedAt }) {
  return startedAt && submittedAt ? Date.parse(submittedAt) - Date.parse(startedAt) : null;
}

export function describeTimeTaken(summary) {
  return timeTaken(summary) === null ? NOTHING : formatClock(timeTaken(summary));
}

export const reportedSolved = ({ todos }) => todos.filter((todo) => todo.solvedAt).length;

/** Returns a number that orders grades: by the TODOs solved, and then by the share of tests passed. */
export function gradeRank({ grade }) {
  if (!grade) return null;
  const passing = sum(grade.todos.map((todo) => todo.passing));
  const failing = sum(grade.todos.map((todo) => todo.failing));
  return grade.todos.filter(isSolved).length + passing / (passing + failing + 1);
}

export function describeGrade({ grade }) {
  if (!grade) return NOTHING;
  const solved = grade.todos.filter(isSolved).length;
  return [
    h("strong", t("ofTotal", { n: solved, total: grade.todos.length })),
    grade.changedTests.length > 0 && [" ", badge("warn", t("changedTests"))],
    grade.warnings.length > 0 && [" ", badge("warn", t("warnings", { n: grade.warnings.length }))],
  ];
}

/** Returns the TODOs of these candidates as `{ id, title }`, with those that their exercise no longer has. */
export function todosOf(summaries, catalog) {
  const titles = new Map();
  for (const { exercise, todos } of summaries) {
    const offered = catalog.exercises.find(({ name }) => name === exercise)?.todos ?? [];
    for (const { id, title } of [...offered, ...todos]) titles.set(id, titles.get(id) ?? title ?? id);
  }
  return [...titles].map(([id, title]) => ({ id, title }));
}

/** Returns what is known of one TODO of one candidate: the grade, the runs that they reported, and the hints. */
export function todoFacts(summary, todoId) {
  const activity = summary.todos.find(({ id }) => id === todoId);
  const score = summary.grade?.todos.find(({ id }) => id === todoId);
  const solvedAfter = activity?.solvedAt && Date.parse(activity.solvedAt) - Date.parse(summary.startedAt);
  return {
    graded: score && scoreBadge(score),
    failures: score?.failures.length > 0 && failureList(score),
    reported: activity?.solvedAt && t("passedAfter", { time: formatClock(solvedAfter) }),
    hints: activity?.hintLevels.join(" → "),
  };
}

function scoreBadge(score) {
  const text = t("testsPassing", { n: score.passing, total: score.passing + score.failing });
  return badge(isSolved(score) ? "good" : "bad", text);
}

function failureList({ failures }) {
  const rows = failures.map(({ name, error }) => h("li", name, " ", h("span.muted", error)));
  return h("ul.bare.stack.tight.small.failures", rows);
}

/** Wraps a table that may be wider than a phone, so that the keyboard can scroll it too. */
export function scrollingTable(label, selector, head, rows) {
  const table = h(selector, h("thead", h("tr", head)), h("tbody", rows));
  return h("div.scroller", { role: "region", tabindex: 0, "aria-label": label }, table);
}
