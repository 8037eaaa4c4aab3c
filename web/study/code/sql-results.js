// Shows what a learner's SQL returned, and compares it with the rows that the activity expects.

import { h } from "../../common/dom.js";
import { t } from "../strings.js";

const MAX_ROWS_SHOWN = 100;
const MAX_ROWS_SENT = 30;
const MAX_CELL_SENT = 40;

/** Adds the comparison to a run, and the table as text, which is how the tutor gets it. */
export function judgeQuery(run, { expectedRows }) {
  if (run.status === "error") return run.inSetup ? { ...run, error: t("setupFailed", run) } : run;
  if (run.status === "timeout") return run;
  const checks = expectedRows ? [{ label: t("expectedRows"), ...compare(run.table, expectedRows) }] : [];
  const status = checks.every(({ passed }) => passed) ? "passed" : "failed";
  return { ...run, status, checks, output: run.table ? asText(run.table) : "" };
}

/** Only the tutor knows whether the task asks for an order, so another order passes with a remark. */
function compare(table, expectedRows) {
  if (!table) return { passed: false, error: t("noQuery") };
  const [found, expected] = [table.rows, expectedRows].map((rows) =>
    rows.map((row) => JSON.stringify(row.map(comparable))),
  );
  const counts = (n, wanted, key) => ({ passed: false, error: t(key, { n, wanted }) });
  if (table.columns.length !== expectedRows[0].length)
    return counts(table.columns.length, expectedRows[0].length, "columnCount");
  if (found.length !== expected.length)
    return counts(found.length + (table.hasMore ? "+" : 0), expected.length, "rowCount");
  if (found.join() === expected.join()) return { passed: true };
  const isReordered = found.sort().join() === expected.sort().join();
  return { passed: isReordered, error: t(isReordered ? "otherOrder" : "otherValues") };
}

/** An average of 0.1 and 0.2 is 0.15, though floats say otherwise. */
const comparable = (value) =>
  typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(10)) : value;

const rowTotal = ({ rows, hasMore }) => t("rowTotal", { n: hasMore ? `${rows.length}+` : rows.length });

function asText(table) {
  const cellText = (value) => String(value ?? "NULL").slice(0, MAX_CELL_SENT);
  const lines = [table.columns, ...table.rows.slice(0, MAX_ROWS_SENT)].map((row) => row.map(cellText));
  const widths = table.columns.map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  const aligned = lines.map((line) =>
    line
      .map((cell, column) => cell.padEnd(widths[column]))
      .join(" | ")
      .trimEnd(),
  );
  return `${aligned.join("\n")}\n(${rowTotal(table)})`;
}

export function resultTable(table) {
  const cell = (value) => (value === null ? h("td.muted", h("i", "NULL")) : h("td", String(value)));
  const shown = table.rows.slice(0, MAX_ROWS_SHOWN);
  const head = h(
    "thead",
    h(
      "tr",
      table.columns.map((name) => h("th", name)),
    ),
  );
  const body = h(
    "tbody",
    shown.map((row) => h("tr", row.map(cell))),
  );
  const cut = shown.length < table.rows.length && ` · ${t("firstRows", { n: shown.length })}`;
  return h(
    "div.stack.tight",
    h("p.small", table.name && h("code", table.name), " ", h("span.muted", rowTotal(table), cut)),
    h("div.rows-frame", { tabindex: 0 }, h("table", head, body)),
  );
}
