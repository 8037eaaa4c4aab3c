// The code editor: a textarea that works at once, replaced by CodeMirror where that was bundled.

import { h, newId, put } from "../common/dom.js";
import { setValue } from "../common/storage.js";
import { t } from "./strings.js";

const INDENT = "  ";

/** `loadCodeMirror` resolves to the bundle, or to nothing. Returns the element, and `replace(text)`. */
export function createEditor({ value, language, onChange, onRun }, loadCodeMirror) {
  const help = h("p.muted.small.editor-keys", { id: newId() }, t("editorKeys"));
  const attributes = { "aria-label": t("yourCode"), "aria-describedby": help.id };
  const textarea = plainEditor(attributes, onRun);
  textarea.value = value;
  textarea.addEventListener("input", () => onChange(textarea.value));
  const frame = h("div.editor", textarea);
  const editor = { element: h("div.stack.tight", frame, help), replace: (text) => setValue(textarea, text) };

  loadCodeMirror().then((codemirror) => {
    if (!codemirror || document.activeElement === textarea) return;
    put(frame);
    editor.replace = codemirror.mount(frame, { value: textarea.value, language, attributes, onChange, onRun }).replace;
  });
  return editor;
}

/** The same keys as CodeMirror: Tab indents, Escape then Tab leaves, and Enter keeps the indentation. */
function plainEditor(attributes, onRun) {
  let leaving = false;
  function onkeydown(event) {
    if (event.isComposing) return;
    const action = actionFor(event);
    leaving = event.key === "Escape";
    if (!action) return;
    event.preventDefault();
    action();
  }
  function actionFor({ key, ctrlKey, metaKey, shiftKey }) {
    if (key === "Enter" && (ctrlKey || metaKey)) return onRun;
    if (key === "Enter") return () => type(`\n${currentIndent()}`);
    return key === "Tab" && !shiftKey && !leaving ? () => type(INDENT) : null;
  }
  const currentIndent = () =>
    textarea.value
      .slice(0, textarea.selectionStart)
      .split("\n")
      .at(-1)
      .match(/^[ \t]*/)[0];
  // Unlike setting the value, this keeps the undo history.
  const type = (text) => document.execCommand("insertText", false, text);
  const textarea = h("textarea", {
    rows: 9,
    spellcheck: "false",
    autocapitalize: "off",
    autocorrect: "off",
    onkeydown,
    ...attributes,
  });
  return textarea;
}
