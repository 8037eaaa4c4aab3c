// Shows a prepared or confirmed booking, with the buttons that its status allows.

import { actionButton, confirmButton } from "../../common/controls.js";
import { h } from "../../common/dom.js";
import { formatList } from "../../common/i18n.js";
import { notice, outcomeArea, waiting } from "../../common/states.js";
import { formatMoney } from "../format.js";
import { renderSteps, toneOf } from "./booking-steps.js";
import { renderNeedsForm } from "./needs.js";
import { isUnfinished } from "./saved-bookings.js";
import { t } from "./strings.js";

/**
 * `overlaps` are the visitor's other bookings of the same items, and `knownFacts` fill in an entity's questions.
 * Of the `actions`, `confirm` and `cancel` take the answers to those. An action that is absent has no button.
 */
export function renderBooking(booking, { overlaps, knownFacts }, actions) {
  const { status, steps, needs, warning, total } = booking;
  const outcome = outcomeArea();
  const onAnswer = status === "needs" ? actions.confirm : actions.cancel;
  return [
    renderHeadline(booking),
    warning && notice("warn", warning),
    renderSteps(booking),
    renderFictionalNote(steps),
    needs.length > 0 && renderNeedsForm(booking, knownFacts, t("continue"), onAnswer),
    h(
      status === "ready" ? "div.stack.booking-foot.pinned" : "div.stack.booking-foot",
      overlaps.map((other) => notice("warn", t("alreadyBooked", other))),
      ["ready", "booked"].includes(status) && renderTotal(total),
      h("div.row.booking-buttons", renderButtons(booking, actions, outcome)),
      outcome,
    ),
  ];
}

function renderFictionalNote(steps) {
  const names = steps.filter(({ item }) => item?.fictional).map(({ item }) => item.name);
  return names.length > 0 && h("p.muted.small", t("fictionalBooking", { names: formatList(names), n: names.length }));
}

function renderTotal(total) {
  const amount = total && h("strong.total", formatMoney(total.amount, total.currency));
  return h("div.row.spread", h("span", t("totalForAll")), amount || h("span.muted", t("totalUnknown")));
}

function renderHeadline({ status, steps, needs }) {
  const headline = (tone, key) => notice(tone, h("strong", { role: "status" }, t(`headline.${key}`)));
  if (status === "sending") return waiting(t("headline.sending"));
  if (status === "ready") return h("p.muted", t("headline.ready"));
  if (status !== "needs" && needs.length) return headline("warn", "cancelNeeds");
  if (status !== "unknown" && steps.some((step) => step.cancelProblem)) return headline("warn", "notAllCancelled");
  if (isUnfinished({ status, steps })) return headline("warn", "unfinished");
  return headline(toneOf(status), status);
}

function renderButtons({ status, steps, needs }, actions, outcome) {
  const button = (selector, label, work) => work && actionButton(selector, t(label), outcome, work);
  if (status === "sending") return null;
  if (status === "ready") {
    return [
      button("button.primary", "confirm", actions.confirm),
      button("button", "changeDetails", actions.changeDetails),
    ];
  }
  const canCancel = steps.some((step) => step.cancellable || step.status === "needs");
  const cancelLabels = { question: t("reallyCancel"), yes: t("yesCancel"), no: t("keepBooking") };
  return [
    status === "needs" && !needs.length && button("button.primary", "continue", actions.confirm),
    status === "expired" && button("button", "prepareAgain", actions.prepareAgain),
    canCancel && confirmButton("button.danger", t("cancelBooking"), cancelLabels, outcome, actions.cancel),
    button("button", "bookAgain", actions.bookAgain),
    button("button.quiet", "forget", actions.forget),
  ];
}
