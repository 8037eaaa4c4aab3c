// The bookings that were confirmed here. An entry is `{ bookingId, picks, title, tags, day, status, unfinished }`.

const ACTIVE_STATUSES = ["sending", "needs", "booked", "handoff", "partial", "unknown"];

export const isActive = ({ status }) => ACTIVE_STATUSES.includes(status);

/** Says whether a booking is accepted, but a step still waits for a payment, an approval or a visit to its link. */
export function isUnfinished({ status, steps }) {
  return status === "booked" && steps.some((step) => step.pending || step.status === "handoff");
}

/** `read` and `write` reach wherever the list is kept. It is read each time, because another tab may have written. */
export function createSavedBookings({ read, write }) {
  const listeners = [];
  const notify = () => listeners.forEach((listener) => listener());
  const activeOn = (day) => read().filter((entry) => isActive(entry) && entry.day === day);
  const without = (bookingId) => read().filter((entry) => entry.bookingId !== bookingId);

  function replace(entries) {
    write(entries);
    notify();
  }

  return {
    list: read,
    notify,
    subscribe: (listener) => listeners.push(listener),
    add: (entry) => replace([entry, ...without(entry.bookingId)]),
    remove: (bookingId) => replace(without(bookingId)),

    /** Notes a booking's status. A pick that was not booked is dropped, so that its card offers Book again. */
    update(booking) {
      const { bookingId, status, steps } = booking;
      const unfinished = isUnfinished(booking);
      const entries = read();
      const saved = entries.find((entry) => entry.bookingId === bookingId);
      if (!saved || (saved.status === status && saved.unfinished === unfinished)) return;
      const unbooked = steps.filter((step) => ["failed", "skipped"].includes(step.status));
      const picks = saved.picks.filter((ref) => !unbooked.some(({ item }) => item?.ref === ref));
      replace(entries.with(entries.indexOf(saved), { ...saved, status, unfinished, picks }));
    },

    /** Finds an active booking that holds all of these picks. */
    covering: ({ picks, day }) => activeOn(day).find((entry) => picks.every((ref) => entry.picks.includes(ref))),

    /** Lists the other active bookings that hold any of these picks. */
    overlapping: ({ bookingId, picks, day }) =>
      activeOn(day).filter((entry) => entry.bookingId !== bookingId && picks.some((ref) => entry.picks.includes(ref))),
  };
}
