// Leads a visitor through a booking: missing details, a summary, Confirm, the outcome and Cancel.
// A booking is saved before it is confirmed, and the city sends one id at most once, so no reload can book twice.

import { h, put } from "../../common/dom.js";
import { failure, waiting } from "../../common/states.js";
import { renderPicks } from "./booking-steps.js";
import { renderBooking } from "./booking-view.js";
import { renderNeedsForm } from "./needs.js";
import { t } from "./strings.js";

const POLL_MS = 1500;
/** After these, a confirmation may or may not have been carried out. */
const UNCERTAIN_FAILURES = ["offline", "unavailable", "internal", "not_stored"];

/** `onOpen` gets the booking that the panel shows, or null, so that a reload can come back to it. */
export function createBookingFlow({ callTool, panel, bookings, onOpen }) {
  // Details such as a name are offered again for the next booking, and forgotten with the page.
  const typedFacts = {};

  function openView() {
    const view = h("div.stack.booking");
    panel.open(t("booking"), view, () => onOpen(null));
    return view;
  }

  /** Shows a spinner, and if `work` fails, the failure with a way to try again. */
  async function load(view, work, buttonIfGone) {
    put(view, waiting(t("checking")));
    try {
      await work();
    } catch (error) {
      const retry = h("button", { type: "button", onclick: () => load(view, work, buttonIfGone) }, t("retry"));
      put(view, failure(error, h("div.row", retry, error.code === "not_found" && buttonIfGone)));
    }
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
    const view = openView();
    onOpen(entry);
    const forgetButton = h("button", { type: "button", onclick: () => forget(entry) }, t("forget"));
    return load(view, () => refresh(view, entry, options), forgetButton);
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
    const actions = { ...options, confirm, cancel, forget: () => forget(entry) };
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

/** Gives each step's item the tag that its card had, for the same icon. */
function withTags(steps, { tags }) {
  return steps.map((step) => ({ ...step, item: step.item && { ...step.item, tag: tags?.[step.item.ref] } }));
}
