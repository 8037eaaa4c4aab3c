// The code editor. `npm run build` bundles it into vendor/codemirror.js. Its colours are in study.css.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { html } from "@codemirror/lang-html";
import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { sql, SQLite } from "@codemirror/lang-sql";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const LANGUAGES = new Map([
  ["html", () => html({ autoCloseTags: false })], // Closing a tag is often the very thing being practised.
  ["javascript", javascript],
  ["typescript", () => javascript({ typescript: true })],
  ["python", python],
  ["sql", () => sql({ dialect: SQLite })],
]);

function mount(parent, { value, language, indent, attributes, onChange, onRun }) {
  function run() {
    onRun();
    return true;
  }
  const view = new EditorView({
    parent,
    doc: value,
    extensions: [
      lineNumbers(),
      history(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      syntaxHighlighting(classHighlighter),
      indentUnit.of(indent),
      LANGUAGES.get(language)?.() ?? [],
      keymap.of([{ key: "Mod-Enter", run }, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of(attributes),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    ],
  });
  function replace(text) {
    if (text !== view.state.doc.toString())
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }
  return { replace };
}

globalThis.codemirror = { mount };
