// One candidate: how each TODO went, their work, their timeline, and revoking or erasing them.

import { actionButton } from "../common/controls.js";
import { h, put } from "../common/dom.js";
import { notice, outcomeArea } from "../common/states.js";
import { formatTime } from "../interview/page.js";
import { changedFiles } from "./diff.js";
import { NOTHING, describeTimeTaken, scrollingTable, statusBadges, todoFacts, todosOf } from "./facts.js";
import { t } from "./strings.js";
import { timeline } from "./timeline.js";

export function candidateView({ summary, lines, submissions }, catalog, api, reload) {
  const section = (title, ...content) => h("section.stack", h("h2", t(title)), content);
  return h(
    "article.stack.loose",
    h(
      "header.stack.tight",
      h("p.eyebrow", summary.exercise),
      h("h1", summary.label),
      h("p", statusBadges(summary), " ", h("code", summary.candidate)),
    ),
    dates(summary),
    summary.startedAt && section("todos", todoTable(summary, catalog), gradeNotices(summary)),
    submissions.length > 0 && section("work", work(submissions), downloadButton(summary, api)),
    section("timeline", lines.length ? timeline(lines) : h("p.muted", t("notStarted"))),
    removal(summary, api, reload),
  );
}

function dates(summary) {
  const time = (value) => (value ? formatTime(value) : NOTHING);
  const facts = {
    "column.invited": time(summary.invitedAt),
    started: time(summary.startedAt),
    deadline: time(summary.deadline),
    submitted: time(summary.submittedAt),
    "column.timeTaken": describeTimeTaken(summary),
  };
  const pairs = Object.entries(facts).map(([key, value]) => h("div", h("dt.eyebrow", t(key)), h("dd", value)));
  return h("dl.card.facts", pairs);
}

function todoTable(summary, catalog) {
  const head = ["todo", "column.graded", "column.reported", "hintLevels"].map((key) =>
    h("th", { scope: "col" }, t(key)),
  );
  const rows = todosOf([summary], catalog).map(({ id, title }) => {
    const { graded, failures, reported, hints } = todoFacts(summary, id);
    const cells = [graded && [graded, failures], reported, hints].map((fact) => h("td", fact || NOTHING));
    return h("tr", h("th", { scope: "row" }, title), cells);
  });
  return scrollingTable(t("todos"), "table.todos", head, rows);
}

function gradeNotices({ grade }) {
  if (!grade) return null;
  return [
    grade.changedTests.length > 0 && notice("warn", t("changedTestsNote", { files: grade.changedTests.join(", ") })),
    grade.warnings.map((text) => notice("warn", h("p", { lang: "en" }, text))),
  ];
}

function work([latest, onTime]) {
  const summary = onTime && h("summary", h("span", t("onTimeWork", { time: formatTime(onTime.submittedAt) })));
  return [changedFiles(latest.changes), onTime && h("details.fold", summary, changedFiles(onTime.changes))];
}

function downloadButton({ candidate }, api) {
  const outcome = outcomeArea();
  return [actionButton("button", t("downloadWork"), outcome, () => api.downloadSubmission(candidate)), outcome];
}

function removal({ candidate, label, status }, api, reload) {
  const outcome = outcomeArea();
  const question = h("div");

  function ask(action, act) {
    const cancel = h("button", { type: "button", onclick: () => put(question) }, t("cancel"));
    const buttons = h("div.row", actionButton("button.danger", t(`${action}Yes`), outcome, act), cancel);
    put(question, notice("bad", h("p", t(`${action}Question`, { label })), buttons));
    cancel.focus();
  }

  async function revoke() {
    await api.callTool("revoke_candidate", { candidate });
    await reload();
  }

  async function erase() {
    await api.callTool("delete_candidate", { candidate });
    location.replace("#");
  }

  const button = (action, act) => h("button.danger", { type: "button", onclick: () => ask(action, act) }, t(action));
  const buttons = h("div.row", status !== "revoked" && button("revoke", revoke), button("erase", erase));
  return h("footer.stack", buttons, question, outcome);
}
