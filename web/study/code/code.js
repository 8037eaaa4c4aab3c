// The answer to a code activity: the editor, with a live preview for HTML or a run for a language that we can run.

import { draw, h } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { notice } from "../../common/states.js";
import { textResponse } from "../answers.js";
import { createEditor } from "./editor.js";
import { codeBlock } from "../text/markdown.js";
import { createPreview } from "./preview.js";
import { checkList } from "../result.js";
import { createRunPanel } from "./run-panel.js";
import { canRun } from "./runner.js";
import { t } from "../strings.js";

const PREVIEW_DELAY_MS = 250;
const LANGUAGE_NAMES = { html: "HTML", javascript: "JavaScript", python: "Python", sql: "SQL" };

/** Returns the element, `response()`, and `evidence()`, which resolves to what the browser saw of the current code. */
export function codeAnswer(block, draft, lesson, signal) {
  const output = outputFor(block, draft, lesson, signal);
  function onChange(answer) {
    if (answer !== draft.answer) draft.save({ answer });
    output.onChange?.();
  }
  const options = { value: draft.answer, language: block.language, onChange, onRun: () => output.run?.() };
  const editor = createEditor(options, lesson.transport.loadCodeMirror);
  draft.bind(() => editor.replace(draft.answer));

  const startOver = quietButton([icon("repeat"), t("startOver")], () => draft.replaceText(block.starterCode));
  const heading = h("div.row.spread", h("span.eyebrow", languageName(block)), startOver);
  const goals = [...block.checks, ...block.tests];
  const goalList = goals.length > 0 && h("div.stack.tight", h("span.eyebrow", t("goals")), checkList(goals));
  const tables =
    output.tables && h("details.fold", { open: true }, h("summary", h("span", t("tables"))), output.tables);
  return {
    element: h(
      "div.stack",
      block.setup && tables,
      goalList,
      h("div.stack.tight", heading, editor.element, setAside(draft)),
      output.element,
    ),
    response: () => textResponse(draft),
    evidence: output.evidence,
  };
}

const languageName = ({ language }) => LANGUAGE_NAMES[language] ?? language;

const quietButton = (label, onclick) => h("button.quiet.small", { type: "button", onclick }, label);

/** Code that was replaced is kept, and bringing it back sets the current code aside in its turn. */
function setAside(draft) {
  const element = h("div.set-aside");
  const restore = (label, code) => quietButton(label, () => draft.replaceText(code));
  function render([latest, ...older]) {
    const versions = older.map((code) => h("div.stack.tight", codeBlock(code), restore(t("restoreVersion"), code)));
    const summary = h("summary.muted.small", t("olderVersions", { n: older.length }));
    return [latest && restore(t("undoStartOver"), latest), older.length > 0 && h("details", summary, versions)];
  }
  draft.bind(() => draw(element, draft.setAside, render));
  return element;
}

function outputFor(block, draft, lesson, signal) {
  const language = languageName(block);
  if (block.language === "html") return livePreview(draft);
  if (!canRun(block.language)) return { element: h("p.muted.small", t("cannotRun", { language })) };
  if (!lesson.isInChat) {
    return createRunPanel(block, draft, {
      languageName: language,
      packageUrl: lesson.runtimeUrls[block.language],
      signal,
    });
  }
  const link = lesson.panelLink("a", t("runInPanel"));
  const tables = block.setup && codeBlock(block.setup);
  return { element: notice("plain", h("p", t("cannotRunHere", { language })), link), tables };
}

function livePreview(draft) {
  const preview = createPreview();
  const run = () => preview.show(draft.answer);
  let timer;
  function onChange() {
    clearTimeout(timer);
    timer = setTimeout(run, PREVIEW_DELAY_MS);
  }
  run();
  return { element: h("div.stack.tight", h("span.eyebrow", t("preview")), preview.element), run, onChange };
}
