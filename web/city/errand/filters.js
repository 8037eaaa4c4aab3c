// What the city understood, as controls: the party, day, time, budget and order change without retyping the request.

import { field, form } from "../../common/controls.js";
import { h, put } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { notice } from "../../common/states.js";
import { formatDay, formatMoney, joinFacts, today } from "../format.js";
import { tagName } from "../tags.js";
import { createNeedControl } from "./needs.js";
import { t } from "./strings.js";

const SORT_ORDERS = ["best", "price", "rating", "time"];

/** `refine(changes)` asks again. The controls outlive each answer, so that the keyboard keeps its place. */
export function createFilters(refine) {
  const inputs = {
    people: h("input", { type: "number", min: 1, max: 100_000 }),
    date: h("input", { type: "date", oninput: moveEndDate }),
    endDate: h("input", { type: "date", oninput: noteLength }),
    time: h("input", { type: "time" }),
    maxPricePerPerson: h("input", { type: "number", min: 0, step: "any", placeholder: t("any") }),
  };
  const apply = h("button", t("update"));
  const sort = h(
    "select",
    { onchange: applyOrder },
    SORT_ORDERS.map((order) => h("option", { value: order }, t(`sort.${order}`))),
  );
  const summary = h("div.understood");
  const answeredFields = h("div.contents");
  let answeredControls = [];
  let shownSlots = {};
  let shownRequest, chosenOrder, lengthMs;

  function noteLength() {
    lengthMs = inputs.endDate.valueAsNumber - inputs.date.valueAsNumber;
  }

  /** A stay that starts on another day keeps its length. */
  function moveEndDate() {
    if (inputs.date.value && lengthMs >= 0) inputs.endDate.valueAsNumber = inputs.date.valueAsNumber + lengthMs;
    inputs.endDate.min = inputs.date.value;
  }

  function applyOrder() {
    chosenOrder = sort.value;
    apply.click();
  }

  function readChanges() {
    const changed = Object.entries(inputs)
      .map(([name, input]) => [name, readInput(input)])
      .filter(([name, value]) => value !== shownSlots[name]);
    return Object.fromEntries(changed);
  }

  async function submit(outcome) {
    const changes = readChanges();
    const { endDate, ...named } = changes;
    const facts = Object.fromEntries(answeredControls.map(({ key, read }) => [key, read()]));
    if ("endDate" in changes) facts.endDate = endDate;
    const order = sort.value;
    chosenOrder = order;
    await refine({ ...named, facts, sort: order });
    const cameBack = Object.keys(changes).some((name) => changes[name] === null && shownSlots[name] !== null);
    put(outcome, cameBack && notice("plain", t("setByRequest")));
    // An arrow key passes through each order, faster than the answers come.
    if (chosenOrder === order) return;
    sort.value = chosenOrder;
    await submit(outcome);
  }

  function update({ values, answered }, answer) {
    if (values.request !== shownRequest) toggle.ariaExpanded = "false";
    shownRequest = values.request;
    shownSlots = answer.slots;
    const isAskedAgain = (key) => answer.needs.some((need) => need.key === key);
    const hasResults = answer.results.length > 0;
    element.hidden = !hasResults && !answer.needs.length;
    toggle.hidden = controls.hidden = !hasResults;
    put(summary, renderSummary(answer));
    put(element.lastChild);

    for (const [name, input] of Object.entries(inputs)) input.value = shownSlots[name] ?? "";
    inputs.date.min = [today(), shownSlots.date ?? today()].sort()[0];
    inputs.endDate.min = "";
    inputs.endDate.parentElement.hidden = !shownSlots.endDate;
    noteLength();
    sort.value = answer.sort;
    answeredControls = answered
      .filter(({ key }) => !Object.hasOwn(inputs, key) && !isAskedAgain(key))
      .map((need) => createNeedControl(need, labelOf(need), values.facts[need.key], { compact: true }));
    put(
      answeredFields,
      answeredControls.map((control) => control.element),
    );
  }

  const slotFields = Object.entries(inputs).map(([name, input]) => field(t(`fact.${name}`), input));
  const controls = h("div.filter-fields", slotFields, answeredFields, field(t("sort"), sort), apply);
  // Where room is short, the styles fold the controls behind this button.
  const onclick = () => (toggle.ariaExpanded = String(toggle.ariaExpanded !== "true"));
  const toggle = h(
    "button.small.filters-toggle",
    { type: "button", "aria-expanded": false, onclick },
    icon("pencil"),
    t("adjust"),
  );
  const element = form("form.filters", [summary, toggle, controls], submit);
  element.ariaLabel = t("understood");
  return { element, update };
}

function readInput(input) {
  if (input.value === "") return null;
  return input.type === "number" ? input.valueAsNumber : input.value;
}

function labelOf({ key, question, reason = "" }) {
  return t.has(`fact.${key}`) ? t(`fact.${key}`) : question.replace(reason, "");
}

function renderSummary({ tags, slots, request }) {
  const { people, budget, budgetPer, currency, date, lastDate, endDate, time, area, origin, destination } = slots;
  const isShared = budgetPer !== "person" && people > 1;
  const facts = joinFacts(
    people && t("partyOf", { n: people }),
    [origin, destination].filter(Boolean).join(" → "),
    area !== destination && area,
    [date, endDate ?? lastDate].filter(Boolean).map(formatDay).join(" – "),
    time,
    budget === 0 && t("free"),
    budget > 0 && t(isShared ? "budgetInAll" : "budgetUpTo", { amount: formatMoney(budget, currency) }),
  );
  return [h("h2", tags.map(tagName).join(" + ") || request), h("p.muted.small", facts)];
}
