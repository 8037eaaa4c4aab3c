// The answer to a code activity: the editor, with a live preview for HTML or a test run for JavaScript.

import { actionButton } from "../common/controls.js";
import { draw, h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { notice, outcomeArea } from "../common/states.js";
import { createEditor } from "./editor.js";
import { createPreview } from "./preview.js";
import { checkList, runReport } from "./result.js";
import { runJavaScript } from "./runner.js";
import { t } from "./strings.js";

const PREVIEW_DELAY_MS = 250;

/** Returns the element, and `evidence()`, which resolves to what the browser saw of the current code. */
export function codeAnswer(block, draft, { transport, url }) {
  const trial = block.language === "html" ? htmlTrial(draft) : javaScriptTrial(block, draft, transport.workerUrl, url);
  const onChange = (answer) => {
    draft.save({ answer });
    trial.changed?.();
  };
  const editor = createEditor(
    { value: draft.answer, language: block.language, onChange, onRun: trial.run },
    transport.loadCodeMirror,
  );
  const heading = h("div.row.spread", h("span.eyebrow", t(block.language)), resetButton(editor, block, draft));
  const goals = block.language === "html" ? block.checks : block.tests;
  const goalList = goals.length > 0 && h("div.stack.tight", h("span.eyebrow", t("goals")), checkList(goals));
  return {
    element: h("div.stack", goalList, h("div.stack.tight", heading, editor.element), trial.element),
    evidence: trial.evidence,
  };
}

/** Starting over can be taken back, so it needs no confirmation. */
function resetButton(editor, { starterCode }, draft) {
  let discarded = null;
  const label = h("span");
  const relabel = () => draw(label, discarded === null, (fresh) => t(fresh ? "startOver" : "undoStartOver"));
  function onclick() {
    const text = discarded ?? starterCode;
    discarded = discarded === null && draft.answer !== starterCode ? draft.answer : null;
    editor.replace(text);
    relabel();
  }
  relabel();
  return h("button.quiet.small", { type: "button", onclick }, icon("repeat"), label);
}

function htmlTrial(draft) {
  const preview = createPreview();
  const run = () => preview.show(draft.answer);
  let timer;
  function changed() {
    clearTimeout(timer);
    timer = setTimeout(run, PREVIEW_DELAY_MS);
  }
  run();
  return { element: h("div.stack.tight", h("span.eyebrow", t("preview")), preview.element), run, changed };
}

function javaScriptTrial({ tests }, draft, workerUrl, panelUrl) {
  if (!workerUrl) {
    const link = h("a", { href: panelUrl, target: "_blank", rel: "noopener" }, t("runInPanel"));
    return { element: notice("plain", h("p", t("cannotRunHere")), link), run: () => {} };
  }
  const outcome = outcomeArea();
  const runNow = () => runJavaScript(workerUrl, draft.answer, tests);
  const button = actionButton("button", [icon("play"), t(tests.length ? "runTests" : "run")], outcome, async () => {
    put(outcome, runReport(await runNow()));
    outcome.scrollIntoView({ block: "nearest" });
  });
  function evidence() {
    put(outcome);
    return runNow();
  }
  return { element: h("div.stack", button, outcome), run: () => button.click(), evidence };
}
