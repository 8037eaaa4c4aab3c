// The controls for each kind of answer but code. Each returns its `element`, and `response()`: what to send, or null.

import { field } from "../common/controls.js";
import { h, newId, put } from "../common/dom.js";
import { formatNumber } from "../common/i18n.js";
import { formula } from "./text/formulas.js";
import { literal } from "./text/markdown.js";
import { t } from "./strings.js";

const READING_DELAY_MS = 300;
const MAX_TYPED_ANSWER = 300;

export const textResponse = ({ answer }) => (answer.trim() ? { answer } : null);

export function quizAnswer({ options, multiple }, draft) {
  const choices = options.map((option, value) => ({ value, label: literal(option) }));
  if (multiple) {
    const element = checkboxes(t("chooseAll"), choices, draft);
    return { element, response: () => (draft.choices.length ? { choices: draft.choices } : null) };
  }
  const element = radios("div.options", t("chooseOne"), choices, draft, "choice");
  return { element, response: () => (draft.choice == null ? null : { choice: draft.choice }) };
}

export function writtenAnswer(_block, draft) {
  const textarea = boundText("textarea", { rows: 7 }, draft, "answer");
  return { element: field(t("yourAnswer"), textarea, t("ownWords")), response: () => textResponse(draft) };
}

/** A number or an expression is shown back as the server reads it, before it is sent. */
export function typedAnswer({ kind }, draft, { transport }) {
  const attributes = { maxlength: MAX_TYPED_ANSWER, autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const input = boundText("input", attributes, draft, "answer");
  const reading = h("p.reading", { "aria-live": "polite" });
  let timer;

  async function read() {
    const { answer } = draft;
    const shown = await transport.readMaths({ kind, answer }).then(describeReading, describeProblem);
    if (answer === draft.answer) put(reading, shown);
  }

  function readSoon() {
    clearTimeout(timer);
    put(reading);
    if (draft.answer.trim()) timer = setTimeout(read, READING_DELAY_MS);
  }

  if (kind !== "text") {
    input.addEventListener("input", readSoon);
    draft.bind(readSoon);
  }
  const control = field(t("yourAnswer"), input, t(`typed.${kind}`));
  return { element: h("div.stack.tight", control, kind !== "text" && reading), response: () => textResponse(draft) };
}

/** Says why typed maths cannot be read, or nothing for any other error. */
export const mathsProblem = ({ details }) => details?.problem && t(`maths.${details.problem}`, details);

const describeProblem = (error) => h("span.muted", mathsProblem(error) ?? t("readingUnavailable"));

function describeReading({ text, latex, values }) {
  const numbers = values?.map((value) => formatNumber(value, { maximumSignificantDigits: 12, useGrouping: false }));
  const shown = numbers?.join(` ${t("or")} `) ?? formula(`\\displaystyle ${latex}`, h("code", text));
  return [h("span.muted", t("readAs")), " ", shown];
}

export function boundText(tag, attributes, draft, part) {
  const control = h(tag, { ...attributes, oninput: () => draft.save({ [part]: control.value }) });
  draft.bind(() => {
    if (control.value !== draft[part]) control.value = draft[part];
  });
  return control;
}

export function radios(selector, legend, choices, draft, part) {
  const name = newId();
  return choiceGroup(selector, legend, choices, (value) => {
    const radio = h("input", { type: "radio", name, onchange: () => draft.save({ [part]: value }) });
    draft.bind(() => (radio.checked = draft[part] === value));
    return radio;
  });
}

function checkboxes(legend, choices, draft) {
  return choiceGroup("div.options", legend, choices, (value) => {
    function onchange() {
      const others = draft.choices.filter((each) => each !== value);
      draft.save({ choices: checkbox.checked ? [...others, value] : others });
    }
    const checkbox = h("input", { type: "checkbox", onchange });
    draft.bind(() => (checkbox.checked = draft.choices.includes(value)));
    return checkbox;
  });
}

function choiceGroup(selector, legend, choices, inputFor) {
  const labels = choices.map(({ value, label }) => h("label", inputFor(value), h("span", label)));
  return h("fieldset", h("legend", legend), h(selector, labels));
}
