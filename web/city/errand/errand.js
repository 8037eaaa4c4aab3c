// One errand, from a request to its booking. The page and the chat's app both show this.

import { h, put } from "../../common/dom.js";
import { today } from "../format.js";
import { renderAnswer } from "./answer.js";
import { createBookingFlow } from "./booking-flow.js";
import { createFilters } from "./filters.js";
import { renderItemDetails } from "./items.js";
import { t } from "./strings.js";

// These are arguments of `orchestrate` and also keys of facts.
const SLOT_ARGUMENTS = ["people", "date", "time", "area", "maxPricePerPerson"];

/**
 * `callTool(name, values)` reaches the city, `panel` shows details and bookings, and `bookings` keeps the latter.
 * `onChange` gets `{ search, openBooking }`, which `restore` takes back after a reload.
 * A search is `{ values, answered }`: the arguments of `orchestrate`, and the needs that their facts answer.
 */
export function createErrand({ callTool, panel, bookings, onChange, compact = false }) {
  const filters = createFilters(refine);
  const body = h("div.answer-body");
  const element = h("section.answer", { "aria-label": t("answer"), hidden: true }, filters.element, body);
  const flow = createBookingFlow({ callTool, panel, bookings, onOpen, askAgain: () => ask(state.search) });
  let state = { search: null, openBooking: null };
  let latestRequest = 0;
  let bookButtonUpdates = [];

  const orchestrate = (values) => callTool("orchestrate", { today: today(), ...values });

  function onOpen(openBooking) {
    state = { ...state, openBooking };
    onChange(state);
  }

  async function ask(search) {
    const request = ++latestRequest;
    element.ariaBusy = "true";
    try {
      const answer = await orchestrate(search.values);
      if (request !== latestRequest) return;
      show(search, answer);
      onChange(state);
    } finally {
      if (request === latestRequest) element.ariaBusy = null;
    }
  }

  /** Asks again with some arguments or facts changed. */
  async function refine({ facts = {}, ...changes }, needs = []) {
    const { values, answered } = state.search;
    const merged = { ...values, ...changes, facts: { ...values.facts, ...facts } };
    // A value is sent in only one of its two forms, so that the newer one counts.
    for (const name of SLOT_ARGUMENTS) {
      if (name in changes) delete merged.facts[name];
      else if (name in facts) delete merged[name];
    }
    const earlier = answered.filter(({ key }) => !needs.some((need) => need.key === key));
    await ask({ values: merged, answered: [...earlier, ...needs] });
    // A long form of questions leaves a phone scrolled past the start of the answer.
    if (needs.length) filters.element.scrollIntoView({ block: "nearest" });
  }

  function show(search, answer) {
    state = { ...state, search };
    bookButtonUpdates = [];
    filters.update(search, answer);
    put(body, renderAnswer(answer, { ...actionsFor(search, answer), compact }));
    element.hidden = false;
  }

  function actionsFor(search, answer) {
    // "Tomorrow" must stay the day that the cards show, however much later they are used.
    const { date, lastDate } = answer.slots;
    const values = date && !lastDate ? { ...search.values, date } : search.values;

    function bookButton(selector, picks, label = t("book")) {
      const choice = {
        picks: picks.map(({ ref }) => ref),
        title: picks.map(({ name }) => name).join(" + "),
        tags: Object.fromEntries(picks.map(({ ref, tag }) => [ref, tag])),
        day: picks[0].date ?? date,
      };
      const onclick = () => flow.start({ today: today(), ...values }, choice);
      const button = h(selector, { type: "button", onclick });
      function update() {
        const text = bookings.covering(choice) ? t("viewBooking") : label;
        put(button, text, h("span.unseen", `: ${choice.title}`));
      }
      update();
      bookButtonUpdates.push(update);
      return button;
    }

    return {
      refine,
      bookButton,
      askForMore: (limit) => orchestrate({ ...values, limit }),
      showItem: (item) => panel.open(item.name, renderItemDetails(item, bookButton)),
    };
  }

  async function restore({ search, openBooking }) {
    state = { search, openBooking };
    if (openBooking) flow.open(openBooking);
    if (search) await ask(search);
  }

  function clear() {
    state = { ...state, search: null };
    element.hidden = true;
    onChange(state);
  }

  bookings.subscribe(() => bookButtonUpdates.forEach((update) => update()));
  return { element, ask, show, restore, clear, openBooking: flow.open };
}
