// Shows how a candidate's files differ from the skeleton's.

import { h } from "../common/dom.js";
import { badge } from "../common/states.js";
import { lineCounts } from "../interview/page.js";
import { t } from "./strings.js";

const CLASS_OF_MARK = { "+": "added", "-": "removed", "@": "hunk" };
const HEADER_LINES = 2;
const MAX_LINES_OPEN = 400;

export function changedFiles(changes) {
  return changes.length ? h("div.stack.tight", changes.map(changedFile)) : h("p.muted", t("noChanges"));
}

function changedFile(change) {
  const lines = change.diff.split("\n").slice(HEADER_LINES);
  const rows = lines.map((line) => h(`span.${CLASS_OF_MARK[line[0]] ?? "same"}`, `${line}\n`));
  return h(
    "details.fold.diff",
    { open: lines.length <= MAX_LINES_OPEN },
    h("summary", h("span.paths", change.path), kindOf(change), lineCounts(change)),
    h("pre", { tabindex: 0 }, h("code", rows)),
  );
}

function kindOf({ isNew, isTest }) {
  if (isTest) return badge("warn", t(isNew ? "newTest" : "changedTest"));
  return isNew && badge("good", t("newFile"));
}
