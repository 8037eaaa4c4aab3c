// Shows a prepared or confirmed booking, with the buttons that its status allows.

import { actionButton, confirmButton } from "../../common/controls.js";
import { h } from "../../common/dom.js";
import { notice, outcomeArea, waiting } from "../../common/states.js";
import { renderSteps, toneOf } from "./booking-steps.js";
import { renderNeedsForm } from "./needs.js";
import { t } from "./strings.js";

/**
 * `overlaps` are the visitor's other bookings of the same items, and `knownFacts` fill in an entity's questions.
 * Of the `actions`, `confirm` and `cancel` take the answers to those. An action that is absent has no button.
 */
export function renderBooking(booking, { overlaps, knownFacts }, actions) {
  const { status, needs, warning } = booking;
  const outcome = outcomeArea();
  const onAnswer = status === "needs" ? actions.confirm : actions.cancel;
  return [
    renderHeadline(booking),
    warning && notice("warn", warning),
    overlaps.map((other) => notice("warn", t("alreadyBooked", other))),
    renderSteps(booking),
    needs.length > 0 && renderNeedsForm(needs, knownFacts, t("continue"), onAnswer),
    h("div.row.booking-buttons", renderButtons(booking, actions, outcome)),
    outcome,
  ];
}

function renderHeadline({ status, steps, needs }) {
  const headline = (tone, key) => notice(tone, h("strong", { role: "status" }, t(`headline.${key}`)));
  if (status === "sending") return waiting(t("headline.sending"));
  if (status === "ready") return h("p.muted", t("headline.ready"));
  if (status !== "needs" && needs.length) return headline("warn", "cancelNeeds");
  if (status !== "unknown" && steps.some((step) => step.cancelProblem)) return headline("warn", "notAllCancelled");
  const isUnfinished = steps.some((step) => step.pending || step.status === "handoff");
  if (status === "booked" && isUnfinished) return headline("warn", "unfinished");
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
    ["cancelled", "failed", "expired"].includes(status) && button("button.quiet", "forget", actions.forget),
  ];
}
