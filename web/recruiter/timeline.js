// Words a candidate's log, one line for each call.

import { h } from "../common/dom.js";
import { badge } from "../common/states.js";
import { formatClock, formatTime } from "../interview/page.js";
import { t } from "./strings.js";

const TONE_OF_RUN = { passed: "good", failed: "bad" };

export function timeline(lines) {
  const start = Date.parse(lines[0].ts);
  const rows = lines
    .filter((line) => line.event !== "session_start")
    .map((line) => {
      const elapsed = h(
        "time",
        { datetime: line.ts, title: formatTime(line.ts) },
        formatClock(Date.parse(line.ts) - start),
      );
      return h("li", elapsed, h("div.row", describe(line)));
    });
  return h("ol.bare.timeline", rows);
}

function describe(line) {
  const name = line.tool ?? line.event;
  const subject = line.todo_id ?? line.filter ?? line.name ?? line.file ?? line.endpoint;
  const action = [h("span", t(`call.${name}`)), subject && h("code", subject)];
  if (line.refused) return [action, badge("plain", t(`refused.${line.refused}`, {}, "refused.other"))];
  if (name === "get_hint") return [action, badge("warn", t("level", { n: line.level }))];
  if (name === "submit_work") return [action, badge(line.late ? "bad" : "good", describeSubmission(line))];
  return name === "run_tests" ? [action, describeRun(line)] : action;
}

function describeSubmission({ files, late }) {
  return [t("fileCount", { n: files }), late && t("late")].filter(Boolean).join(", ");
}

function describeRun({ status, passing, failing, solved }) {
  const total = (passing ?? 0) + (failing ?? 0);
  return [
    badge(TONE_OF_RUN[status] ?? "plain", total ? t("testsPassing", { n: passing, total }) : t("noResults")),
    solved?.length > 0 && h("span.muted.small", t("solves", { todos: solved.join(", ") })),
  ];
}
