// The keeper's desk. The magic word lives in a closure here: it is never stored, and locking the desk drops it.

import { field, form } from "../../common/controls.js";
import { focusOn, h, put } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { failure, notice, outcomeArea, waiting } from "../../common/states.js";
import { callTool } from "../api.js";
import { renderWarnings } from "../format.js";
import { createQueue } from "./queue.js";
import { createRegistry } from "./registry.js";
import { createResidents } from "./residents.js";
import { t } from "./strings.js";
import { createUnmetRequests } from "./unmet-requests.js";

export function createKeeper() {
  const element = h("div.wrap.view");

  function lock() {
    const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
    async function unlock() {
      const word = input.value.trim();
      // It goes in the body, because a gateway may garble a header that has an accent in it.
      const call = (name, values) => callTool(name, { ...values, palavra_magica: word });
      await call("list_submissions");
      // The keeper may have left while the word was being checked.
      if (input.isConnected) put(element, renderDesk(call, lock));
    }
    const fields = [
      h("h1", t("keeperTitle")),
      h("p.muted", t("keeperLead")),
      field(t("magicWord"), input, t("magicWordHelp")),
      h("button.primary", icon("lock"), t("unlock")),
    ];
    put(element, form("form.card.sheet.stack", fields, unlock));
  }

  lock();
  return { element, lock };
}

function renderDesk(call, lock) {
  const entities = createSection("entities", createRegistry, call);
  const sections = [
    createSection("queue", createQueue, call, entities.reload),
    entities,
    createSection("unmet", createUnmetRequests, call),
    createSection("residents", createResidents, call),
  ];
  const reloadAll = () => sections.forEach(({ reload }) => reload());
  const header = h(
    "header.row.spread",
    h("h1", t("keeperTitle")),
    h(
      "div.row",
      h("button", { type: "button", onclick: reloadAll }, icon("repeat"), t("refresh")),
      h("button", { type: "button", onclick: lock }, icon("lock"), t("lock")),
    ),
  );
  return [header, sections.map(({ element }) => element)];
}

/**
 * Builds one part of the desk. `create(call, change, announce)` returns its `{ element, load }`.
 * The part writes through `change(tool, values, message)`, which announces the result and reads the list again.
 */
function createSection(title, create, call, onChange = () => {}) {
  const outcome = outcomeArea();
  const status = h("div.stack.tight", waiting(t("loading")));
  const part = create(call, change, announce);

  async function reload() {
    try {
      put(status, renderWarnings(await part.load()));
    } catch (error) {
      put(status, failure(error));
    }
  }

  function announce(message, tone = "good") {
    put(outcome, notice(tone, message));
    focusOn(outcome);
    onChange();
    reload();
  }

  async function change(tool, values, message) {
    put(outcome);
    try {
      await call(tool, values);
      announce(message);
    } catch (error) {
      // What changed is about to be drawn again, so its own card cannot hold the message.
      if (error.code !== "changed") throw error;
      announce(t("changedMeanwhile"), "warn");
    }
  }

  reload();
  const element = h("section.stack", { "aria-label": t(title) }, h("h2", t(title)), outcome, status, part.element);
  // "Saved" must not stand over a form that is being filled in anew.
  element.addEventListener("input", () => put(outcome));
  return { element, reload };
}
