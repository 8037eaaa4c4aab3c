// The learner's own notes. This module has no transport, so they cannot leave the browser.

import { field } from "../common/controls.js";
import { draw, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { notice } from "../common/states.js";
import { readStored, writeStored } from "../common/storage.js";
import { t } from "./strings.js";

export const storedNotes = (key) => readStored(`notes.${key}`, "");

export function notes(key) {
  const name = `notes.${key}`;
  const status = h("div", { "aria-live": "polite" });
  const report = (kept) =>
    draw(status, kept, () =>
      kept ? h("p.row.muted.small", icon("lock"), t("notesPrivate")) : notice("warn", t("notesUnsaved")),
    );
  const textarea = h("textarea.notes", {
    rows: 14,
    placeholder: t("notesPlaceholder"),
    oninput: () => report(writeStored(name, textarea.value)),
  });
  // Another tab may have written since.
  const load = () => (textarea.value = storedNotes(key));
  textarea.addEventListener("focus", () => textarea.value === storedNotes(key) || load());
  load();
  report(true);
  return h("div.stack.tight", field(t("yourNotes"), textarea), status);
}
