// A booking's steps: what will be sent to whom, and afterwards what each entity answered.

import { h } from "../../common/dom.js";
import { badge, notice } from "../../common/states.js";
import { formatDay, formatMoney, renderFacts } from "../format.js";
import { fictionalBadge, renderItemRow, renderLink } from "./items.js";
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

export function renderSteps({ status, steps, total }) {
  const rows = steps.map((step) => h("li.stack.tight", renderStepItem(step), renderStepState(step, status)));
  const showsTotal = ["ready", "booked"].includes(status);
  return [h("ol.booking-steps.bare", rows), showsTotal && renderTotal(total)];
}

function renderStepState(step, bookingStatus) {
  if (!step.tool) return renderHandoff(step);
  return bookingStatus === "ready" ? renderPlan(step) : renderOutcome(step);
}

function renderStepItem({ item, entityName }) {
  return renderItemRow(item ? { ...item, entityName } : { name: entityName });
}

function renderPlan(step) {
  return [
    h(
      "div.sent",
      h("div.row.spread", h("p.eyebrow", t("willSend", step)), fictionalBadge([step.item ?? {}])),
      renderArguments(step),
    ),
    step.caution && notice("warn", step.caution),
    !step.cancellable && h("p.muted.small", t("cannotCancel", step)),
  ];
}

function renderHandoff(step) {
  const link = renderLink("a.button.small", step.url, t("bookThere"));
  return h("div.row.spread", h("p.muted.small", t(link ? "byLinkOnly" : "cannotBook", step)), link);
}

function renderOutcome(step) {
  const { reference, text, url, cancelProblem } = step;
  const status = step.pending ? "pending" : step.status;
  const hasFailed = status === "failed";
  const isStanding = ["booked", "handoff"].includes(step.status);
  const reply = text && h("blockquote.theirs.verbatim", { tabindex: 0 }, text);
  return [
    h(
      "div.row.spread",
      h(
        "div.row",
        statusBadge(status),
        fictionalBadge([step.item ?? {}]),
        reference && h("span.small", t("reference"), " ", h("code", reference)),
      ),
      status !== "cancelled" && renderLink("a.button.small", url, t("openLink")),
    ),
    t.has(`step.${status}`) && h("p.small", t(`step.${status}`, step)),
    cancelProblem && notice("warn", h("strong", t("notCancelled", step)), h("p.small", cancelProblem)),
    isStanding && !step.cancellable && !cancelProblem && h("p.muted.small", t("cannotCancel", step)),
    (isStanding || status === "unknown") && h("div.sent", renderArguments(step)),
    hasFailed && reply,
    !hasFailed && reply && h("details.small", h("summary.muted", t("details")), reply),
  ];
}

function renderTotal(total) {
  const amount = total && h("strong.total", formatMoney(total.amount, total.currency));
  return h("div.row.spread", h("span", t("totalForAll")), amount || h("span.muted", t("totalUnknown")));
}

/** Lists the arguments of all the step's calls, and then what the entity assumes for those that are not sent. */
function renderArguments(step) {
  const calls = [step, ...(step.then ?? [])];
  const sent = flatten(calls.map((call) => call.arguments));
  const assumed = flatten(calls.map((call) => call.defaults ?? {}));
  return renderFacts([
    ...sent.map(([name, value]) => [labelOf(name), formatValue(value)]),
    ...assumed.map(([name, value]) => [labelOf(name), t("assumed", { value: formatValue(value) })]),
  ]);
}

/** Lists the innermost names and values of nested objects and lists. */
function flatten(value, name) {
  if (Array.isArray(value)) return value.flatMap((inner) => flatten(inner, name));
  if (value?.constructor === Object) return Object.entries(value).flatMap(([key, inner]) => flatten(inner, key));
  return [[name, value]];
}

/** Translates the usual argument names, and writes any other, such as "seat_class", as "Seat class". */
function labelOf(name) {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[_-]+/g, " ")
    .toLowerCase();
  if (t.has(`argument.${words}`)) return t(`argument.${words}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function formatValue(value) {
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  return formatDay(String(value));
}
