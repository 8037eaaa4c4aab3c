// The keeper's desk. The magic word lives in a closure here: it is never stored, and locking the desk drops it.

import { field, form } from "../common/controls.js";
import { focusOn, h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { failure, notice, outcomeArea, waiting } from "../common/states.js";
import { warningsOf } from "./facts.js";
import { queue } from "./queue.js";
import { registry } from "./registry.js";
import { residents } from "./residents.js";
import { t } from "./strings.js";
import { callTool } from "./tools.js";

const WORD_REFUSALS = ["magic_word_wrong", "magic_word_not_configured"];

export function keeper() {
  const element = h("div.wrap.view");

  function lock() {
    const word = h("input", { type: "password", required: true, autocomplete: "current-password" });
    async function unlock(outcome) {
      const said = word.value.trim();
      const call = (name, values) => callTool(name, values, said);
      try {
        await call("list_submissions");
      } catch (error) {
        if (!WORD_REFUSALS.includes(error.code)) throw error;
        return put(outcome, notice("bad", t(error.code)));
      }
      put(element, desk(call, lock));
    }
    const fields = [
      h("h1", t("keeperTitle")),
      h("p.muted", t("keeperLead")),
      field(t("magicWord"), word, t("magicWordHelp")),
      h("button.primary", icon("lock"), t("unlock")),
    ];
    put(element, form("form.card.sheet.stack", fields, unlock));
  }

  lock();
  return element;
}

function desk(call, lock) {
  const entities = section("entities", registry, call);
  const sections = [section("queue", queue, call, entities.reload), entities, section("residents", residents, call)];
  const refresh = h(
    "button",
    { type: "button", onclick: () => sections.forEach(({ reload }) => reload()) },
    icon("repeat"),
    t("refresh"),
  );
  const header = h(
    "header.row.spread",
    h("h1", t("keeperTitle")),
    h("div.row", refresh, h("button", { type: "button", onclick: lock }, icon("lock"), t("lock"))),
  );
  return [header, sections.map(({ element }) => element)];
}

/** `create(call, done)` gives a part's `{ element, load }`. The part calls `done(message)` after each change. */
function section(title, create, call, onChange = () => {}) {
  const said = outcomeArea();
  const state = h("div.stack.tight", waiting(t("loading")));
  const part = create(call, done);

  async function reload() {
    try {
      put(state, warningsOf(await part.load()));
    } catch (error) {
      put(state, failure(error));
    }
  }

  function done(message) {
    put(said, notice("good", message));
    focusOn(said, { preventScroll: true });
    onChange();
    return reload();
  }

  reload();
  return {
    element: h("section.stack", { "aria-label": t(title) }, h("h2", t(title)), said, state, part.element),
    reload,
  };
}
