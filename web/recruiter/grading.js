// Grades are made on the recruiter's machine, because the server never runs a candidate's code. This imports them.

import { copyable } from "../common/controls.js";
import { h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { notice, outcomeArea } from "../common/states.js";
import { filePicker } from "../interview/page.js";
import { t } from "./strings.js";

const COMMAND = ".venv/bin/python -m recruiter exercise --grade candidates.zip --json > grades.json";
const MAX_FAILURES = 5;
const ABOUT_ONE_CANDIDATE = ["not_found", "conflict", "invalid"];

export function gradingSection(api, onImported) {
  const outcome = outcomeArea();

  async function importGrades([file]) {
    const grades = await readGrades(file);
    if (!grades.length) return put(outcome, notice("bad", t("notGrades")));
    const skipped = [];
    try {
      for (const { candidate, label, submittedAt, todos, changedTests, warnings } of grades) {
        const scores = todos.map((todo) => ({ ...todo, failures: todo.failures?.slice(0, MAX_FAILURES) }));
        await api.saveGrade(candidate, { submittedAt, todos: scores, changedTests, warnings }).catch((error) => {
          if (!ABOUT_ONE_CANDIDATE.includes(error.code)) throw error;
          skipped.push(h("li", `${label ?? candidate}: ${t(`skipped.${error.code}`)}`));
        });
      }
    } finally {
      onImported();
    }
    const imported = h("strong", t("imported", { n: grades.length - skipped.length }));
    put(outcome, skipped.length ? notice("warn", imported, h("ul.plain", skipped)) : notice("good", imported));
  }

  const steps = h(
    "ol.plain.stack",
    h("li", t("gradeDownload")),
    h("li", h("div.stack.tight", h("p", t("gradeRun")), copyable(COMMAND))),
    h("li", filePicker("button", t("importGrades"), { accept: ".json" }, outcome, importGrades)),
  );
  return h("details.fold", h("summary", icon("check"), h("span", t("grade"))), h("div.stack", steps, outcome));
}

/** Returns the grades of hosted candidates in a file of one grade or of many. PowerShell's `>` writes UTF-16. */
async function readGrades(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    const content = JSON.parse(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes));
    return (content.grades ?? [content]).filter((grade) => grade.candidate && Array.isArray(grade.todos));
  } catch {
    return [];
  }
}
