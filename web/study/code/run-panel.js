// The Run button of a code activity, with the runtime's loading and each run's report.

import { actionButton } from "../../common/controls.js";
import { h, put } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { failure, notice, outcomeArea } from "../../common/states.js";
import { runReport } from "../result.js";
import { createRunner } from "./runner.js";
import { needsDownload } from "./runtimes.js";
import { judgeQuery, resultTable } from "./sql-results.js";
import { t } from "../strings.js";

/** Returns the element, the `tables` that an SQL activity starts with, `run()` and `evidence()`. */
export function createRunPanel(block, draft, { languageName, packageUrl, signal }) {
  const { language, tests, setup } = block;
  const bar = h("progress", { max: 1, value: 0 });
  const loading = h("div", { "aria-live": "polite" });
  const tables = h("div.tables");
  const outcome = outcomeArea();
  const runner = createRunner(language, { packageUrl, signal, onProgress: (share) => (bar.value = share) });
  let isLoaded = !needsDownload(language);
  /** The latest run with its code. Sending that code need not wait for another. */
  let latest = null;

  async function load() {
    if (isLoaded) return;
    put(loading, h("label.loading.muted.small", t("loadingRuntime", { language: languageName }), bar));
    try {
      await runner.prepare();
      if (setup && !isLoaded) await showTables();
      isLoaded = true;
      put(loading);
    } catch (error) {
      const reason = error.code === "runtime" && h("p.small.verbatim", { lang: "en" }, error.message);
      put(
        loading,
        reason ? notice("warn", h("p", t("runtimeFailed", { language: languageName })), reason) : failure(error),
      );
    }
  }

  async function showTables() {
    const run = await runner.run({ code: null, setup });
    put(tables, run.tables?.map(resultTable) ?? runReport(judgeQuery(run, {}), block));
  }

  async function runDraft() {
    const code = draft.answer;
    const run = await runner.run({ code, tests, setup });
    latest = { code, run: language === "sql" ? judgeQuery(run, block) : run };
    return latest.run;
  }

  const button = actionButton("button", [icon("play"), t(tests.length ? "runTests" : "run")], outcome, async () => {
    await load();
    if (!isLoaded) return;
    put(outcome, runReport(await runDraft(), block));
    outcome.scrollIntoView({ block: "nearest" });
  });

  /** Code that could not be run is sent all the same, for the tutor to read. */
  async function evidence() {
    put(outcome);
    await load();
    const run = latest?.code === draft.answer ? latest.run : isLoaded && (await runDraft().catch(() => null));
    if (!run) return undefined;
    const { status, checks, output, error, unfinished, durationMs } = run;
    return { status, checks, output, error, unfinished, durationMs };
  }

  load();
  return { element: h("div.stack", loading, button, outcome), tables, run: () => button.click(), evidence };
}
