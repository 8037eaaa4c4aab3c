// Candidates side by side: their figures, each TODO, and their code.

import { h } from "../common/dom.js";
import { changedFiles } from "./diff.js";
import {
  NOTHING,
  candidateLink,
  describeGrade,
  describeTimeTaken,
  scrollingTable,
  statusBadges,
  todoFacts,
  todosOf,
} from "./facts.js";
import { t } from "./strings.js";

export function comparisonView(candidates, catalog) {
  const summaries = candidates.map(({ summary }) => summary);
  const row = (title, show) => {
    const cells = candidates.map(({ summary, submissions }) => h("td", show(summary, submissions)));
    return h("tr", h("th", { scope: "row" }, title), cells);
  };
  const names = summaries.map((summary) => h("th", { scope: "col" }, candidateLink(summary)));
  const rows = [
    row(t("column.exercise"), (summary) => summary.exercise),
    row(t("column.status"), statusBadges),
    row(t("column.graded"), describeGrade),
    row(t("column.timeTaken"), describeTimeTaken),
    row(t("column.hints"), (summary) => summary.hints),
    row(t("testRuns"), (summary) => summary.testRuns),
    todosOf(summaries, catalog).map(({ id, title }) => row(title, (summary) => describeTodo(summary, id))),
    row(t("work"), (_, [latest]) => (latest ? changedFiles(latest.changes) : NOTHING)),
  ];
  const table = scrollingTable(t("comparison"), `table.comparison.of-${names.length}`, [h("td"), names], rows);
  return h("article.stack", h("h1", t("comparison")), table, h("p.muted.small", t("legend")));
}

function describeTodo(summary, todoId) {
  const { graded, reported, hints } = todoFacts(summary, todoId);
  const facts = [
    graded && h("p", graded),
    reported && h("p.small", `${t("column.reported")}: ${reported}`),
    hints && h("p.small", `${t("hintLevels")}: ${hints}`),
  ];
  return facts.some(Boolean) ? facts.filter(Boolean) : NOTHING;
}
