// The button that opens the saved bookings, and their list.

import { drawList, h, put } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { formatDay } from "../format.js";
import { statusBadge } from "./booking-steps.js";
import { isActive } from "./saved-bookings.js";
import { t } from "./strings.js";

const canChange = (entry) => isActive(entry) || entry.status === "ready";

export function createBookingsButton({ callTool, panel, bookings, openBooking }) {
  const list = h("ul.rows.bare");
  const button = h("button.small.your-bookings", { type: "button", onclick: showList });

  function update() {
    const entries = bookings.list();
    button.hidden = !entries.length;
    put(button, icon("ticket"), t("yourBookingsCount", { n: entries.length }));
    drawList(list, entries, renderRow);
  }

  function renderRow(entry) {
    const name = h("button.item-name", { type: "button", onclick: () => openBooking(entry) }, entry.title);
    return h(
      "li.item-row",
      h("div.item-text", h("strong", name), h("p.muted.small", entry.day && formatDay(entry.day))),
      statusBadge(entry.unfinished ? "pending" : entry.status),
    );
  }

  // A status that cannot be read stays as it was last seen, and opening that booking shows the failure.
  function showList() {
    panel.open(t("yourBookings"), list);
    Promise.allSettled(bookings.list().filter(canChange).map(refreshStatus));
  }

  async function refreshStatus({ bookingId }) {
    bookings.update(await callTool("get_booking", { bookingId }));
  }

  bookings.subscribe(update);
  update();
  return button;
}
