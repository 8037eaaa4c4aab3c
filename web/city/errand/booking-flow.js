// Leads a visitor through a booking: missing details, a summary, Confirm, the outcome and Cancel.
// A booking is saved before it is confirmed, and the city sends one id at most once, so no reload can book twice.

import { actionButton, confirmButton } from "../../common/controls.js";
import { h, put } from "../../common/dom.js";
import { failure, notice, outcomeArea, waiting } from "../../common/states.js";
import { renderPicks, renderSteps, toneOf } from "./booking-steps.js";
import { renderNeedsForm } from "./needs.js";
import { t } from "./strings.js";

const POLL_MS = 1500;

/** `onOpen` gets the booking that the panel shows, or null, so that a reload can come back to it. */
export function createBookingFlow({ callTool, panel, bookings, onOpen }) {
  // Details such as a name are offered again for the next booking, and forgotten with the page.
  const typedFacts = {};

  function openView(title) {
    const view = h("div.stack.booking");
    panel.open(title, view, () => onOpen(null));
    return view;
  }

  /** Shows a spinner, and if `work` fails, the failure with a way to try again. */
  async function load(view, work, extraButton) {
    put(view, waiting(t("checking")));
    try {
      await work();
    } catch (error) {
      const retry = h("button", { type: "button", onclick: () => load(view, work, extraButton) }, t("retry"));
      put(view, failure(error, h("div.row", retry, error.code === "not_found" && extraButton)));
    }
  }

  /** Books `choice`, which is `{ picks, title, tags, day }`, from the answer that `values` gave. */
  function start(values, choice) {
    const existing = bookings.covering(choice);
    const bookAgain = () => startNew(values, choice);
    return existing ? open(existing, { bookAgain }) : bookAgain();
  }

  function startNew(values, choice) {
    const view = openView(t("booking"));
    const asked = new Map();
    const facts = { ...values.facts };

    async function prepare() {
      const booking = await callTool("prepare_booking", { ...values, facts, picks: choice.picks });
      for (const need of booking.needs) asked.set(need.key, need);
      if (booking.status === "needs") return showQuestions(booking.steps, booking.needs);
      const changeDetails = asked.size > 0 && (() => showQuestions(booking.steps, [...asked.values()]));
      const entry = { ...choice, bookingId: booking.bookingId };
      show(view, entry, booking, { changeDetails, prepareAgain: () => load(view, prepare) });
    }

    function showQuestions(steps, needs) {
      function onAnswer(answers) {
        Object.assign(facts, answers);
        Object.assign(typedFacts, answers);
        return prepare();
      }
      put(view, renderPicks(withTags(steps, choice)), renderNeedsForm(needs, typedFacts, t("continue"), onAnswer));
    }

    return load(view, prepare);
  }

  function open(entry, options = {}) {
    const view = openView(t("booking"));
    onOpen(entry);
    return load(view, () => refresh(view, entry, options), forgetButton(entry));
  }

  async function refresh(view, entry, options) {
    show(view, entry, await callTool("get_booking", { bookingId: entry.bookingId }), options);
  }

  function show(view, entry, booking, options) {
    const { status, bookingId } = booking;
    bookings.update(booking);
    if (!view.isConnected) return;
    if (bookingId) onOpen(entry);

    const showAgain = (latest) => show(view, entry, latest, options);
    const overlaps = status === "ready" ? bookings.overlapping(entry) : [];
    const outcome = outcomeArea();

    async function confirm(facts) {
      // Another tab may have booked the same thing since this summary was drawn.
      if (status === "ready" && bookings.overlapping(entry).length > overlaps.length) return showAgain(booking);
      bookings.add({ ...entry, status: "sending" });
      try {
        showAgain(await callTool("confirm_booking", { bookingId, facts }));
      } catch (error) {
        if (!["offline", "unavailable"].includes(error.code)) {
          bookings.update(booking);
          throw error;
        }
        put(outcome, failure(error, h("p", t("safeToConfirmAgain"))));
      }
    }

    async function cancel(facts) {
      showAgain(await callTool("cancel_booking", { bookingId, facts }));
    }

    const plainButton = (label, work) => work && actionButton("button", t(label), outcome, work);
    const cancelLabels = { question: t("reallyCancel"), yes: t("yesCancel"), no: t("keepBooking") };
    const isUndoable = (step) => step.cancellable || step.status === "needs";
    const canCancel = !["ready", "sending"].includes(status) && booking.steps.some(isUndoable);
    const hasQuestions = booking.needs.length > 0;
    const onAnswer = status === "needs" ? confirm : cancel;
    const buttons = [
      status === "ready" && [
        actionButton("button.primary", t("confirm"), outcome, () => confirm()),
        plainButton("changeDetails", options.changeDetails),
      ],
      status === "needs" && !hasQuestions && actionButton("button.primary", t("continue"), outcome, () => confirm()),
      status === "expired" && plainButton("prepareAgain", options.prepareAgain),
      canCancel && confirmButton("button.danger", t("cancelBooking"), cancelLabels, outcome, () => cancel()),
      status !== "ready" && plainButton("bookAgain", options.bookAgain),
      ["cancelled", "failed", "expired"].includes(status) && forgetButton(entry),
    ];
    put(
      view,
      renderHeadline(booking),
      booking.warning && notice("warn", booking.warning),
      overlaps.map((other) => notice("warn", t("alreadyBooked", other))),
      renderSteps({ ...booking, steps: withTags(booking.steps, entry) }),
      hasQuestions && renderNeedsForm(booking.needs, typedFacts, t("continue"), onAnswer),
      h("div.row.booking-buttons", buttons),
      outcome,
    );
    if (status === "sending") setTimeout(poll, POLL_MS, view, entry, options);
  }

  function poll(view, entry, options) {
    if (!view.isConnected) return;
    refresh(view, entry, options).catch(() => load(view, () => refresh(view, entry, options)));
  }

  function forgetButton({ bookingId }) {
    function forget() {
      bookings.remove(bookingId);
      panel.close();
    }
    return actionButton("button.quiet", t("forget"), outcomeArea(), forget);
  }

  return { start, open };
}

/** Gives each step's item the tag that its card had, for the same icon. */
function withTags(steps, { tags }) {
  return steps.map((step) => ({ ...step, item: step.item && { ...step.item, tag: tags?.[step.item.ref] } }));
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
