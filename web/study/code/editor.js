// The code editor: a textarea that works at once, replaced by CodeMirror where that was bundled.

import { h, newId, put } from "../../common/dom.js";
import { setValue } from "../../common/storage.js";
import { t } from "../strings.js";

/** `loadCodeMirror` resolves to the bundle, or to nothing. Returns the element, and `replace(text)`. */
export function createEditor({ value, language, onChange, onRun }, loadCodeMirror) {
  const indent = language === "python" ? "    " : "  ";
  const help = h("p.muted.small.editor-keys", { id: newId() }, t("editorKeys"));
  const attributes = { "aria-label": t("yourCode"), "aria-describedby": help.id };
  const textarea = plainEditor(attributes, indent, onRun);
  textarea.value = value;
  textarea.addEventListener("input", () => onChange(textarea.value));
  const frame = h("div.editor", textarea);
  const replace = (text) => text === textarea.value || setValue(textarea, text);
  const editor = { element: h("div.stack.tight", frame, help), replace };

  loadCodeMirror().then((codemirror) => {
    if (!codemirror || document.activeElement === textarea) return;
    put(frame);
    const options = { value: textarea.value, language, indent, attributes, onChange, onRun };
    editor.replace = codemirror.mount(frame, options).replace;
  });
  return editor;
}

/** The same keys as CodeMirror: Tab indents, Escape then Tab leaves, and Enter keeps the indentation. */
function plainEditor(attributes, indent, onRun) {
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
    return key === "Tab" && !shiftKey && !leaving ? () => type(indent) : null;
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
