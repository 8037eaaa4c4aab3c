// Handing in the work: choose it, see which files will be sent, and confirm.

import { actionButton } from "../common/controls.js";
import { draw, focusOn, h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { badge, notice, outcomeArea } from "../common/states.js";
import { filePicker, formatTime, lineCounts } from "../interview/page.js";
import { callInvitation } from "./api.js";
import { step } from "./steps.js";
import { t } from "./strings.js";
import { previewWork } from "./upload.js";

const EXPLAINED_ERRORS = ["archive_too_large", "unreadable"];

export function createHandIn(onHandedIn) {
  const receipt = h("div.stack.tight", { "aria-live": "polite" });
  const previewArea = h("div.stack");
  const outcome = outcomeArea();
  const notYet = h("p.muted", t("handInLater"));
  const pickers = h(
    "div.row",
    filePicker("button", t("chooseFolder"), { webkitdirectory: true }, outcome, showPreview),
    filePicker("button", t("chooseFiles"), { multiple: true }, outcome, showPreview),
  );

  async function showPreview(chosen) {
    put(previewArea);
    try {
      const preview = await previewWork(chosen);
      put(previewArea, describePreview(preview), preview.changes.length > 0 && confirmButton(preview.files));
      focusOn(previewArea);
    } catch (error) {
      if (!EXPLAINED_ERRORS.includes(error.code)) throw error;
      put(outcome, notice("bad", t(error.code)));
    }
  }

  function confirmButton(files) {
    async function handIn() {
      const submission = await callInvitation("submission", { files });
      put(previewArea);
      draw(receipt, [submission, false], () => describeReceipt(submission));
      focusOn(receipt);
      await onHandedIn();
    }
    const label = [icon("send"), t("handInFiles", { n: Object.keys(files).length })];
    return actionButton("button.primary", label, outcome, handIn);
  }

  function update({ startedAt, submission }, isOver) {
    pickers.hidden = !startedAt;
    notYet.hidden = Boolean(startedAt);
    draw(receipt, [submission, isOver], () => [
      submission && describeReceipt(submission),
      isOver && notice("warn", t("wouldBeLate")),
    ]);
  }

  const lead = h("p", t("handInLead"));
  return { element: step(3, t("handInTitle"), lead, receipt, notYet, pickers, previewArea, outcome), update };
}

function describeReceipt({ submittedAt, late, files }) {
  return notice(
    "good",
    h("strong", t(late ? "handedInLate" : "handedIn", { time: formatTime(submittedAt) })),
    h("p.paths", files.join(", ")),
    h("p.small", t("mayReplace")),
  );
}

function describePreview({ changes, leftOut }) {
  const rows = changes.map((change) =>
    h(
      "li.row.spread",
      h("span.paths", change.path),
      h("span.row", change.isNew && badge("good", t("newFile")), lineCounts(change)),
    ),
  );
  const omitted = leftOut.map(({ path, code }) => h("li", h("span.paths", path), ` — ${t(`leftOut.${code}`)}`));
  return [
    rows.length ? h("ul.bare.files", rows) : notice("warn", t("nothingChanged")),
    changes.some((change) => change.isTest && !change.isNew) && notice("plain", t("changedTests")),
    omitted.length > 0 && notice("warn", h("strong", t("leftOut")), h("ul.plain", omitted)),
  ];
}
