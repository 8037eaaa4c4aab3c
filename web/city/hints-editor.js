// Shows and edits an entity's hints as rows: a tool, a kind of hint, and its value.

import { field, iconButton } from "../common/controls.js";
import { h, newId, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { t } from "./strings.js";

const EVERY_TOOL = "*";
const ITEM_FIELDS = "name price id currency capacity area date time description category url image rating address";
/** A kind has either a fixed list of `values`, or a key with each value. */
const KINDS = {
  storefront: { values: [true, false] },
  arguments: { keys: [] },
  fields: { keys: ITEM_FIELDS.split(" ") },
  priceIn: { values: ["cents", "units"] },
  priceUnit: { values: ["person", "night", "day", "item", "total"] },
};

/** Lists hints in the editor's own words. Returns null if there are none. */
export function renderHints(hints = {}) {
  function renderHint({ tool, kind, key, value }) {
    const shownValue = key === undefined ? t(`hint.is.${value}`) : h("code", `${key} = ${formatValue(value)}`);
    return h(
      "li",
      tool === EVERY_TOOL ? t("hint.everyTool") : h("code", tool),
      " · ",
      t(`hint.${kind}`),
      ": ",
      shownValue,
    );
  }
  const rows = toRows(hints);
  return rows.length ? h("ul.bare.stack.tight", rows.map(renderHint)) : null;
}

/** Returns the editor's element and its methods. `onChange` runs after each edit. */
export function createHintsEditor(initialHints, onChange = () => {}) {
  const toolNames = h("datalist", { id: newId() });
  const list = h("div.stack.tight");
  const readers = new WeakMap();

  function addRow(hint) {
    const { fields, read } = createRow(hint, toolNames.id);
    function remove() {
      row.remove();
      addButton.focus();
      onChange();
    }
    const row = h("div.hint", fields, iconButton("close", t("hint.remove"), { onclick: remove }));
    readers.set(row, read);
    list.append(row);
    return row;
  }

  function write(hints = {}) {
    put(list);
    toRows(hints).forEach(addRow);
    element.open ||= list.hasChildNodes();
  }

  function suggestTools(names) {
    put(
      toolNames,
      [EVERY_TOOL, ...names].map((value) => h("option", { value })),
    );
  }

  const read = () => fromRows([...list.children].map((row) => readers.get(row)()));
  const add = (hints) => write(fromRows([...toRows(hints), ...toRows(read())]));

  function notYetGiven(hints) {
    const given = toRows(read());
    const isGiven = ({ tool, kind, key }) =>
      given.some((row) => row.tool === tool && row.kind === kind && row.key === key);
    return fromRows(toRows(hints).filter((row) => !isGiven(row)));
  }

  const onclick = () => addRow({ tool: EVERY_TOOL, kind: "priceUnit" }).querySelector("input").focus();
  const addButton = h("button.small", { type: "button", onclick }, icon("plus"), t("hint.add"));
  const element = h(
    "details.fold",
    { oninput: onChange },
    h("summary", h("span", t("hints"))),
    h("div.stack", h("p.muted.small", t("hintsHelp")), list, addButton, toolNames),
  );
  // The browser cannot point at an empty control inside a closed fold.
  element.addEventListener("invalid", () => (element.open = true), { capture: true });
  write(initialHints);
  return { element, read, write, add, notYetGiven, suggestTools };
}

function createRow(hint, toolListId) {
  const tool = textInput(hint.tool, { list: toolListId });
  const kind = select(Object.keys(KINDS), hint.kind, (name) => t(`hint.${name}`));
  const valueFields = h("div.contents");
  let readValue;

  function showValue({ key, value } = {}) {
    const { values, keys } = KINDS[kind.value];
    if (values) {
      const choice = select(values, value, (each) => t(`hint.is.${each}`));
      put(valueFields, field(t("hint.value"), choice));
      readValue = () => ({ value: values[choice.selectedIndex] });
      return;
    }
    const keyControl = keys.length ? select(keys, key, String) : textInput(key);
    const text = textInput(formatValue(value));
    put(valueFields, field(t(`hint.${kind.value}.key`), keyControl), field(t(`hint.${kind.value}.value`), text));
    readValue = () => ({
      key: keyControl.value.trim(),
      value: keys.length ? text.value.trim() : parseValue(text.value),
    });
  }

  kind.addEventListener("input", () => showValue());
  showValue(hint);
  return {
    fields: [field(t("hint.tool"), tool), field(t("hint.kind"), kind), valueFields],
    read: () => ({ tool: tool.value.trim(), kind: kind.value, ...readValue() }),
  };
}

function textInput(value, attributes) {
  return h("input", { value, required: true, autocapitalize: "off", spellcheck: "false", ...attributes });
}

function select(values, chosen, labelOf) {
  return h(
    "select",
    values.map((value) => h("option", { value: String(value), selected: value === chosen }, labelOf(value))),
  );
}

function toRows(hints) {
  return Object.entries(hints).flatMap(([tool, kinds]) =>
    Object.entries(kinds).flatMap(([kind, value]) => {
      if (KINDS[kind].values) return { tool, kind, value };
      return Object.entries(value).map(([key, inner]) => ({ tool, kind, key, value: inner }));
    }),
  );
}

function fromRows(rows) {
  const hintsByTool = new Map();
  for (const { tool, kind, key, value } of rows) {
    const kinds = hintsByTool.get(tool) ?? {};
    kinds[kind] = key === undefined ? value : { ...kinds[kind], [key]: value };
    hintsByTool.set(tool, kinds);
  }
  return Object.fromEntries(hintsByTool);
}

/** Reads 20 and true as JSON, and anything that is not JSON as text. */
function parseValue(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim();
  }
}

/** Writes text bare, unless it would then be read back as something else, as "20" would. */
function formatValue(value) {
  return typeof value === "string" && parseValue(value) === value ? value : JSON.stringify(value);
}
