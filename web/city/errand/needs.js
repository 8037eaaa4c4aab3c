// The questions that the city asks, each with the control that suits its schema.

import { field, form } from "../../common/controls.js";
import { h, newId } from "../../common/dom.js";
import { currentLanguage } from "../../common/i18n.js";
import { formatDay, splitList, today } from "../format.js";
import { t } from "./strings.js";

const MAX_CHIPS = 12;
const TYPE_BY_FORMAT = {
  date: "date",
  time: "time",
  "date-time": "datetime-local",
  email: "email",
  phone: "tel",
  uri: "url",
};
const AUTOCOMPLETE_BY_KEY = { customerName: "name", email: "email", phone: "tel", address: "street-address" };

/** Builds a form for `needs`, filled in from `known`. `onAnswer` gets the facts. */
export function renderNeedsForm({ needs, language }, known, submitLabel, onAnswer) {
  const controls = needs.map((need) => createNeedControl(need, questionOf(need, language), known[need.key]));
  const readFacts = () => Object.fromEntries(controls.map(({ key, read }) => [key, read()]));
  const fields = controls.map(({ element }) => element);
  return form("form.stack.needs", [h("div.need-fields", fields), h("button.primary", submitLabel)], () =>
    onAnswer(readFacts()),
  );
}

/** The city asks in the request's language, which one word such as "hotel" does not settle. The page knows better. */
function questionOf({ key, question, reason }, language) {
  const isForeign = !currentLanguage().startsWith(language);
  return isForeign && !reason && t.has(`fact.${key}`) ? t(`fact.${key}`) : question;
}

/** Returns `{ key, element, read }`, where `read` gives the value in the type that the schema wants. */
export function createNeedControl(need, label, value, { compact = false } = {}) {
  const options = optionsOf(need);
  const multiple = need.schema.type === "array";
  let control;
  if (!options) control = createInput(need, label, value);
  else if (multiple || (options.length <= MAX_CHIPS && !compact))
    control = createChips(options, label, value, multiple);
  else control = createSelect(options, label, value);
  return { key: need.key, ...control };
}

function optionsOf({ options, schema }) {
  if (options?.length) return options;
  if (schema.type !== "boolean") return null;
  return [
    { value: true, label: t("yes") },
    { value: false, label: t("no") },
  ];
}

function createInput({ key, schema }, label, value) {
  const isNumber = ["integer", "number"].includes(schema.type);
  const type = isNumber ? "number" : (TYPE_BY_FORMAT[schema.format] ?? "text");
  const input = h("input", {
    type,
    value,
    required: true,
    autocomplete: AUTOCOMPLETE_BY_KEY[key] ?? "off",
    min: schema.minimum,
    max: schema.maximum,
    maxlength: schema.maxLength,
    step: schema.type === "number" && "any",
  });
  if (type === "date" && ["date", "endDate"].includes(key)) input.min = today();
  function read() {
    if (isNumber) return input.valueAsNumber;
    return schema.type === "array" ? splitList(input.value) : input.value.trim();
  }
  return { element: field(label, input), read };
}

function createChips(options, label, value, multiple) {
  const name = newId();
  const type = multiple ? "checkbox" : "radio";
  const inputs = options.map((option) =>
    h("input", { type, name, required: !multiple, checked: [value].flat().includes(option.value) }),
  );
  const chips = options.map((option, index) => h("label.chip", inputs[index], formatDay(option.label)));
  function read() {
    const chosen = options.filter((_, index) => inputs[index].checked).map((option) => option.value);
    return multiple ? chosen : chosen[0];
  }
  return { element: h("fieldset", h("legend", label), h("div.row", chips)), read };
}

function createSelect(options, label, value) {
  const select = h(
    "select",
    { required: true },
    h("option", { value: "" }, t("choose")),
    options.map((option, index) => h("option", { value: index, selected: option.value === value }, option.label)),
  );
  return { element: field(label, select), read: () => options[select.value].value };
}
