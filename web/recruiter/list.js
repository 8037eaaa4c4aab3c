// The table of candidates, with its filters, its order, and the choice of whom to compare.

import { actionButton, field } from "../common/controls.js";
import { h, put } from "../common/dom.js";
import { currentLanguage } from "../common/i18n.js";
import { empty, outcomeArea } from "../common/states.js";
import { formatTime } from "../interview/page.js";
import {
  NOTHING,
  STATUSES,
  candidateLink,
  describeGrade,
  describeTimeTaken,
  gradeRank,
  reportedSolved,
  scrollingTable,
  statusBadges,
  timeTaken,
} from "./facts.js";
import { t } from "./strings.js";

const MAX_COMPARED = 4;

// A column's `order` gives the value to sort by. Rows without one come last, whichever way the column is sorted.
const COLUMNS = {
  candidate: { show: candidateLink, order: (row) => row.label },
  exercise: { show: (row) => row.exercise, order: (row) => row.exercise },
  status: { show: statusBadges, order: (row) => STATUSES.indexOf(row.status) },
  graded: { show: describeGrade, order: gradeRank, descending: true },
  reported: {
    show: (row) => (row.testRuns ? t("ofTotal", { n: reportedSolved(row), total: row.todos.length }) : NOTHING),
    order: (row) => (row.testRuns ? reportedSolved(row) : null),
    descending: true,
  },
  hints: { show: (row) => (row.startedAt ? row.hints : NOTHING), order: (row) => row.startedAt && row.hints },
  timeTaken: { show: describeTimeTaken, order: timeTaken },
  invited: { show: (row) => formatTime(row.invitedAt), order: (row) => row.invitedAt, descending: true },
};

export function createList(api, catalog) {
  const search = h("input", { type: "search", oninput: render });
  const exercise = h("select", { onchange: render });
  const status = h("select", { onchange: render });
  const table = h("div");
  const count = h("h2", { "aria-live": "polite" });
  const compareBar = h("div.compare-bar");
  const outcome = outcomeArea();
  const collator = new Intl.Collator(currentLanguage(), { numeric: true });
  const selected = new Set();
  let candidates = [];
  let sort = { key: "invited", descending: true };

  function show(latest) {
    candidates = latest;
    for (const id of selected) if (!candidates.some(({ candidate }) => candidate === id)) selected.delete(id);
    const names = new Set([...catalog.exercises.map(({ name }) => name), ...candidates.map((row) => row.exercise)]);
    setOptions(
      exercise,
      [...names].map((name) => [name, name]),
    );
    element.hidden = false;
    render();
  }

  function render() {
    const inExercise = candidates.filter((row) => !exercise.value || row.exercise === exercise.value);
    const countOf = (key) => inExercise.filter((row) => row.status === key).length;
    setOptions(
      status,
      STATUSES.map((key) => [key, `${t(`status.${key}`)} (${countOf(key)})`]),
    );
    const rows = inExercise
      .filter((row) => !status.value || row.status === status.value)
      .filter((row) => fold(`${row.label} ${row.candidate}`).includes(fold(search.value)))
      .sort(compareRows);
    put(count, t("candidateCount", { n: rows.length }));
    const head = [h("th", h("span.unseen", t("compare"))), Object.keys(COLUMNS).map(headerCell)];
    const nobody = empty("search", t("nobody"), t(candidates.length ? "nobodyMatches" : "nobodyInvited"));
    put(table, rows.length ? scrollingTable(t("title"), "table.candidates", head, rows.map(tableRow)) : nobody);
    renderCompareBar();
  }

  function compareRows(one, other) {
    const [first, second] = [one, other].map(COLUMNS[sort.key].order);
    if (first === null || second === null) return (first === null) - (second === null);
    const order = typeof first === "string" ? collator.compare(first, second) : first - second;
    return sort.descending ? -order : order;
  }

  function headerCell(key) {
    function onclick() {
      sort = { key, descending: sort.key === key ? !sort.descending : Boolean(COLUMNS[key].descending) };
      render();
      table.querySelector("[aria-sort] button").focus();
    }
    const direction = sort.descending ? "descending" : "ascending";
    const button = h("button.quiet", { type: "button", onclick }, t(`column.${key}`));
    return h("th", { scope: "col", "aria-sort": sort.key === key ? direction : null }, button);
  }

  function tableRow(row) {
    function onchange({ target }) {
      if (target.checked) selected.add(row.candidate);
      else selected.delete(row.candidate);
      renderCompareBar();
    }
    const label = t("compareOne", { label: row.label });
    const box = h("input", { type: "checkbox", checked: selected.has(row.candidate), "aria-label": label, onchange });
    const cells = Object.entries(COLUMNS).map(([key, column]) => h(`td.${key}`, column.show(row)));
    return h("tr", h("td", box), cells);
  }

  function renderCompareBar() {
    function clear() {
      selected.clear();
      render();
    }
    const canCompare = selected.size >= 2 && selected.size <= MAX_COMPARED;
    const action = canCompare
      ? h("a.button.primary", { href: `#compare/${[...selected]}` }, t("compareCount", { n: selected.size }))
      : h("span", t("compareHelp", { n: MAX_COMPARED }));
    compareBar.hidden = selected.size === 0;
    put(compareBar, action, h("button.quiet", { type: "button", onclick: clear }, t("clear")));
  }

  const downloadButton = (label, name) =>
    actionButton("button", t(label), outcome, () => api.downloadAll(name, exercise.value));
  const downloads = h("div.row", downloadButton("csv", "candidates.csv"), downloadButton("zip", "candidates.zip"));
  const element = h(
    "section.stack",
    { hidden: true },
    h("div.row.spread", count, downloads),
    outcome,
    h("div.columns", field(t("search"), search), field(t("showExercise"), exercise), field(t("column.status"), status)),
    table,
    h("p.muted.small", t("legend")),
    compareBar,
  );
  return { element, show };
}

/** Replaces a filter's options after "All", and keeps its choice if that is still there. */
function setOptions(select, options) {
  const chosen = select.value;
  const all = [["", t("all")], ...options];
  select.replaceChildren(...all.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
}

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
