// A booking's steps: what will be sent to whom, and afterwards what each entity answered.

import { h } from "../../common/dom.js";
import { badge, notice } from "../../common/states.js";
import { formatDay, formatName, renderFacts } from "../format.js";
import { renderItemRow, renderLink } from "./items.js";
import { t } from "./strings.js";

const TONES = {
  booked: "good",
  failed: "bad",
  partial: "warn",
  unknown: "warn",
  needs: "warn",
  pending: "warn",
  handoff: "warn",
};

export const toneOf = (status) => TONES[status] ?? "plain";

export const statusBadge = (status) => badge(toneOf(status), t(`status.${status}`));

/** Lists only what was picked, while the city is still asking for details. */
export function renderPicks(steps) {
  return h(
    "ol.booking-steps.bare",
    steps.map((step) => h("li", renderStepItem(step))),
  );
}

export function renderSteps({ status, steps }) {
  const rows = steps.map((step) => h("li.stack.tight", renderStepItem(step), renderStepState(step, status)));
  return h("ol.booking-steps.bare", rows);
}

function renderStepState(step, bookingStatus) {
  if (!step.tool) return renderHandoff(step);
  return bookingStatus === "ready" ? renderPlan(step) : renderOutcome(step);
}

function renderStepItem({ item, entityName, chosen }) {
  return renderItemRow(item ? { ...item, entityName } : { name: entityName }, chosen);
}

function renderPlan(step) {
  return [
    h("div.sent", h("p.eyebrow", t("willSend", step)), renderArguments(step) ?? h("p.small", t("onlyTheItem"))),
    step.caution && notice("warn", step.caution),
    !step.cancellable && h("p.muted.small", t("cannotCancel", step)),
  ];
}

function renderHandoff(step) {
  const link = renderLink("a.button.small", step.url, t("bookThere"));
  return h("div.row.spread", h("p.muted.small", t(link ? "byLinkOnly" : "cannotBook", step)), link);
}

function renderOutcome(step) {
  const { reference, text, problem, url, cancelProblem } = step;
  const status = step.pending ? "pending" : step.status;
  const isStanding = ["booked", "handoff"].includes(step.status);
  const isAskingToVisit = status === "needs" && Boolean(url);
  const sent = (isStanding || status === "unknown") && renderArguments(step);
  const reply = text && h(problem ? "p.small" : "blockquote.theirs.verbatim", { tabindex: !problem && 0 }, text);
  return [
    h(
      "div.row.spread",
      h("div.row", statusBadge(status), reference && h("span.small", t("reference"), " ", h("code", reference))),
      status !== "cancelled" && h("div.row", renderLink("a.button.small", url, t("openLink")), renderTickets(step)),
    ),
    t.has(`step.${status}`) && h("p.small", t(`step.${status}`, step)),
    cancelProblem && notice("warn", h("strong", t("notCancelled", step)), h("p.small", cancelProblem)),
    isStanding && !step.cancellable && !cancelProblem && h("p.muted.small", t("cannotCancel", step)),
    sent && h("div.sent", sent),
    (status === "failed" || isAskingToVisit) && reply,
    (isStanding || status === "unknown") && reply && h("details.small", h("summary.muted", t("details")), reply),
  ];
}

function renderTickets({ files = [] }) {
  const labelAt = (index) => (files.length > 1 ? `${t("ticket")} ${index + 1}` : t("ticket"));
  return files.map((url, index) => renderLink("a.button.small", url, labelAt(index)));
}

/** Lists what all the step's calls send, and then what the entity assumes. The item's own row stands for its id. */
function renderArguments(step) {
  const calls = [step, ...(step.then ?? [])];
  const isItemId = ({ meaning, value }) => meaning === "id" && String(value) === String(step.item?.id);
  const sent = calls.flatMap((call) => listArguments(call.arguments, call.meanings)).filter((each) => !isItemId(each));
  const assumed = calls.flatMap((call) => listArguments(call.defaults ?? {}, call.meanings));
  const pairs = [
    ...sent.map((each) => [labelOf(each), formatValue(each.value)]),
    ...assumed.map((each) => [labelOf(each), t("assumed", { value: formatValue(each.value) })]),
  ];
  return pairs.length ? renderFacts(pairs) : null;
}

/** Lists the innermost values of nested objects and lists. `meanings` gives a fact's key for a dotted path. */
function listArguments(value, meanings = {}, path = []) {
  if (Array.isArray(value)) return value.flatMap((inner) => listArguments(inner, meanings, path));
  if (typeof value === "object" && value !== null) {
    return Object.entries(value).flatMap(([key, inner]) => listArguments(inner, meanings, [...path, key]));
  }
  return [{ name: path.at(-1), meaning: meanings[path.join(".")], value }];
}

function labelOf({ name, meaning = name }) {
  return t.has(`fact.${meaning}`) ? t(`fact.${meaning}`) : formatName(name);
}

function formatValue(value) {
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  return formatDay(String(value));
}
