// Leads a visitor through a booking: missing details, a summary, Confirm, the outcome and Cancel.
// A booking is saved before it is confirmed, and the city sends one id at most once, so no reload can book twice.

import { actionButton } from "../../common/controls.js";
import { focusOn, h, put } from "../../common/dom.js";
import { failure, outcomeArea, waiting } from "../../common/states.js";
import { today } from "../format.js";
import { renderPicks } from "./booking-steps.js";
import { renderBooking } from "./booking-view.js";
import { renderNeedsForm } from "./needs.js";
import { t } from "./strings.js";

const POLL_MS = 1500;
/** After these, a confirmation may or may not have been carried out. */
const UNCERTAIN_FAILURES = ["offline", "unavailable", "internal", "not_stored"];
const ENDED_STATUSES = ["cancelled", "failed", "expired"];

/**
 * `onOpen` gets the booking that the panel shows, or null, so that a reload can come back to it.
 * `askAgain` renews the answer behind the panel.
 */
export function createBookingFlow({ callTool, panel, bookings, onOpen, askAgain }) {
  // Details such as a name are offered again for the next booking, and forgotten with the page.
  const typedFacts = {};

  function openView() {
    const view = h("div.stack.booking");
    panel.open(t("booking"), view, () => onOpen(null));
    return view;
  }

  /** Shows a spinner, and if `work` fails, the failure with a button. `remedies` has other buttons, by error code. */
  async function load(view, work, remedies = {}) {
    put(view, waiting(t("checking")));
    try {
      await work();
    } catch (error) {
      const retry = h("button", { type: "button", onclick: () => load(view, work, remedies) }, t("retry"));
      put(view, failure(error, remedies[error.code] ?? retry));
    }
  }

  function renderAskAgain() {
    const outcome = outcomeArea();
    return [actionButton("button", t("askAgain"), outcome, () => askAgain().then(panel.close)), outcome];
  }

  /** Books `choice`, which is `{ picks, title, tags, day }`, from the answer that `values` gave. */
  function start(values, choice) {
    const existing = bookings.covering(choice);
    const bookAgain = () => startNew(values, choice);
    return existing ? open(existing, { bookAgain }) : bookAgain();
  }

  function startNew(values, choice) {
    const view = openView();
    const asked = new Map();
    const facts = { ...values.facts };
    const loadSummary = () => load(view, prepare, { item_gone: renderAskAgain() });

    async function prepare() {
      const booking = await callTool("prepare_booking", { ...values, facts, picks: choice.picks });
      for (const need of booking.needs) asked.set(need.key, need);
      if (booking.status === "needs") return showQuestions(booking);
      const changeDetails = asked.size > 0 && (() => showQuestions({ ...booking, needs: [...asked.values()] }));
      const entry = { ...choice, bookingId: booking.bookingId };
      show(view, entry, booking, { changeDetails, prepareAgain: loadSummary });
    }

    function showQuestions(booking) {
      async function onAnswer(answers) {
        Object.assign(facts, answers);
        Object.assign(typedFacts, answers);
        await prepare();
        focusOnTop(view);
      }
      const questions = renderNeedsForm(booking, typedFacts, t("continue"), onAnswer);
      put(view, renderPicks(withTags(booking.steps, choice)), questions);
    }

    return loadSummary();
  }

  function open(entry, options = {}) {
    const view = openView();
    onOpen(entry);
    const forgetButton = h("button", { type: "button", onclick: () => forget(entry) }, t("forget"));
    return load(view, () => refresh(view, entry, options), { not_found: forgetButton });
  }

  async function refresh(view, entry, options) {
    show(view, entry, await callTool("get_booking", { bookingId: entry.bookingId }), options);
  }

  function show(view, entry, booking, options) {
    const { status, bookingId } = booking;
    bookings.update(booking);
    if (!view.isConnected) return;
    if (bookingId) onOpen(entry);

    const overlaps = status === "ready" ? bookings.overlapping(entry) : [];
    const isOver = ENDED_STATUSES.includes(status) || (entry.day && entry.day < today());

    function showAgain(latest) {
      show(view, entry, latest, options);
      focusOnTop(view);
    }

    async function confirm(facts) {
      // Another tab may have booked the same thing since this summary was drawn.
      if (status === "ready" && bookings.overlapping(entry).length > overlaps.length) return showAgain(booking);
      bookings.add({ ...entry, status: "sending" });
      try {
        showAgain(await callTool("confirm_booking", { bookingId, facts }));
      } catch (error) {
        if (UNCERTAIN_FAILURES.includes(error.code)) error.advice = t("safeToConfirmAgain");
        else bookings.update(booking);
        throw error;
      }
    }

    const cancel = async (facts) => showAgain(await callTool("cancel_booking", { bookingId, facts }));
    const actions = { ...options, confirm, cancel, forget: isOver && (() => forget(entry)) };
    const steps = withTags(booking.steps, entry);
    put(view, renderBooking({ ...booking, steps }, { overlaps, knownFacts: typedFacts }, actions));
    if (status === "sending") setTimeout(poll, POLL_MS, view, entry, options);
  }

  function poll(view, entry, options) {
    if (!view.isConnected) return;
    refresh(view, entry, options).catch(() => load(view, () => refresh(view, entry, options)));
  }

  function forget({ bookingId }) {
    bookings.remove(bookingId);
    panel.close();
  }

  return { start, open };
}

/** The button that was pressed lies at the bottom, and the news at the top. */
const focusOnTop = (view) => focusOn(view.firstChild);

/** Gives each step's item the tag that its card had, for the same icon. */
function withTags(steps, { tags }) {
  return steps.map((step) => ({ ...step, item: step.item && { ...step.item, tag: tags?.[step.item.ref] } }));
}
