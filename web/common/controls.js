// Builds labelled fields, buttons and forms.

import { h, newId, put } from "./dom.js";
import { formatList } from "./i18n.js";
import { icon } from "./icons.js";
import { notice, outcomeArea, whileBusy } from "./states.js";
import { t } from "./strings.js";

const COPIED_MS = 2500;

export function field(label, control, help) {
  control.id = newId();
  const helpLine = help && h("p.muted.small", { id: newId() }, help);
  if (helpLine) control.setAttribute("aria-describedby", helpLine.id);
  return h("div.field", h("label", { for: control.id }, label), control, helpLine);
}

export function optionalField(label, control, help) {
  return field([label, " ", h("span.muted.small", `(${t("optional")})`)], control, help);
}

export function iconButton(name, label, attributes) {
  return h("button.quiet", { type: "button", "aria-label": label, title: label, ...attributes }, icon(name));
}

/** On a quick server the work is over before a double click's second half, which must not act again. */
const isRepeatedClick = (event) => event.detail > 1;

/** Builds a button that is busy while `work` runs, and reports a failure in `outcome`. */
export function actionButton(selector, label, outcome, work) {
  const onclick = (event) => isRepeatedClick(event) || whileBusy(button, outcome, work);
  const button = h(selector, { type: "button", onclick }, label);
  return button;
}

/** Builds a button that first asks `question` in `outcome`. A chat host's sandbox forbids the browser's own dialog. */
export function confirmButton(selector, label, { question, yes, no }, outcome, work) {
  function dismiss() {
    put(outcome);
    button.focus();
  }
  function ask() {
    const keep = h("button", { type: "button", onclick: dismiss }, no);
    const result = outcomeArea();
    const answers = h("div.row", actionButton("button.danger", yes, result, work), keep);
    put(outcome, notice("warn", h("p", question), answers, result));
    keep.focus();
  }
  const button = h(selector, { type: "button", onclick: ask }, label);
  return button;
}

/**
 * Builds a form that never navigates. `work` gets the form's outcome area and the button that was pressed.
 * It acts on the click, which Enter also causes, because a chat host's sandbox suppresses the submit event.
 */
export function form(selector, children, work) {
  const outcome = outcomeArea();
  function onclick(event) {
    const button = event.target.closest("button");
    if (button?.type !== "submit" || button.form !== element) return;
    event.preventDefault();
    if (isRepeatedClick(event)) return;
    for (const control of element.querySelectorAll("[required]")) {
      if (!control.value.trim()) control.value = "";
    }
    if (element.reportValidity()) whileBusy(button, outcome, () => submit(button));
  }

  // A refusal names the arguments at fault, and a control's `name` says which argument it gives.
  async function submit(button) {
    const controls = [...element.querySelectorAll("[name]")];
    for (const control of controls) control.ariaInvalid = null;
    try {
      await work(outcome, button);
    } catch (error) {
      const faulty = controls.filter(({ name }) => error.details?.fields?.includes(name));
      for (const control of faulty) control.ariaInvalid = "true";
      const labels = faulty.map((control) => control.labels[0].firstChild.textContent);
      if (labels.length) error.advice = t("checkFields", { labels: formatList(labels) });
      throw error;
    }
  }

  const element = h(selector, { onclick }, children, outcome);
  return element;
}

/** Shows text with a copy button. Where the clipboard is not allowed, the text is selected instead. */
export function copyable(text) {
  const shown = h("code", text);
  const label = h("span", { "aria-live": "polite" }, t("copy"));
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      put(label, t("copied"));
    } catch {
      getSelection().selectAllChildren(shown);
      put(label, t("copyByHand"));
    }
    setTimeout(() => put(label, t("copy")), COPIED_MS);
  }
  return h("div.copyable", shown, h("button.quiet", { type: "button", onclick: copy }, icon("copy"), label));
}
