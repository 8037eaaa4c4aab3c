// The question box, with its answer and this browser's bookings.

import { form } from "../../common/controls.js";
import { focusOn, h, put } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { failure } from "../../common/states.js";
import { readForTab, readStored, setValue, writeForTab, writeStored } from "../../common/storage.js";
import { callTool } from "../api.js";
import { createBookingsButton } from "../errand/booking-list.js";
import { createErrand } from "../errand/errand.js";
import { createSavedBookings } from "../errand/saved-bookings.js";
import { createDialogPanel } from "./dialog-panel.js";
import { renderSkyline } from "./skyline.js";
import { t } from "./strings.js";

const EXAMPLES = ["example.evening", "example.trip", "example.vegan", "example.free"];
const FIRST_ITEMS = 6;
const BOOKINGS_KEY = "bookings.v1";
const ERRAND_KEY = "errand.v1";
const QUESTION_KEY = "question";

export function createAsk() {
  const panel = createDialogPanel();
  const bookings = createSavedBookings({
    read: () => readStored(BOOKINGS_KEY, []),
    write: (entries) => writeStored(BOOKINGS_KEY, entries),
  });
  addEventListener("storage", bookings.notify);
  const errand = createErrand({ callTool, panel, bookings, onChange: (state) => writeForTab(ERRAND_KEY, state) });

  // It is a textarea so that a phone shows the whole sentence.
  const input = h("textarea", {
    rows: 1,
    onkeydown: askOnEnter,
    required: true,
    maxlength: 2000,
    autocomplete: "off",
    enterkeyhint: "search",
    "aria-label": t("question"),
    placeholder: t("questionHere"),
  });
  // Each tab has its own answer, so it keeps its own sentence too.
  input.value = readForTab(QUESTION_KEY, "");
  input.addEventListener("input", () => writeForTab(QUESTION_KEY, input.value));
  const askButton = h("button.primary", t("ask"));

  function askOnEnter(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    askButton.click();
  }

  async function ask() {
    try {
      await errand.ask({ values: { request: input.value, limit: FIRST_ITEMS }, answered: [] });
    } catch (error) {
      errand.clear();
      throw error;
    }
    focusOn(errand.element, { preventScroll: true });
    question.scrollIntoView({ block: "start" });
  }

  function renderExample(key) {
    function onclick() {
      if (askButton.ariaBusy) return;
      setValue(input, t(key));
      askButton.click();
    }
    return h("button.small", { type: "button", onclick }, t(key));
  }

  const bookingsButton = createBookingsButton({ callTool, panel, bookings, openBooking: errand.openBooking });
  const question = form(
    "form.question.stack",
    [
      h("div.ask-box", icon("search"), input, askButton),
      h("div.row.examples", EXAMPLES.map(renderExample)),
      bookingsButton,
    ],
    ask,
  );

  /** Brings back what this tab showed before a reload. The elements must be in the page by then. */
  function restore() {
    errand.restore(readForTab(ERRAND_KEY, {})).catch((error) => put(question.lastChild, failure(error)));
  }

  const hero = h("div.wrap", h("h1", t("headline")), h("p.lead.muted", t("lead")), question);
  errand.element.classList.add("wrap");
  return {
    elements: [h("section.hero", hero, renderSkyline()), errand.element, panel.element],
    restore,
    closePanel: panel.close,
  };
}
