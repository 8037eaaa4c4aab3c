// The submissions that wait for the keeper.

import { actionButton, optionalField } from "../common/controls.js";
import { drawList, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { outcomeArea } from "../common/states.js";
import { day, tagBadges } from "./facts.js";
import { t } from "./strings.js";
import { listAll } from "./tools.js";

export function queue(call, done) {
  const list = h("ul.grid.wide.bare");
  const none = h("p.card.muted", { hidden: true }, t("queueEmpty"));

  function card({ id, name, description, endpoint, tags, contato, enviadoEm, toolsVerificadas = [] }) {
    const outcome = outcomeArea();
    const reason = h("input", { maxlength: 500 });
    async function approve() {
      await call("approve_entity", { id });
      await done(t("approved", { name }));
    }
    async function deny() {
      await call("deny_entity", { id, motivo: reason.value });
      await done(t("denied", { name }));
    }
    const facts = {
      id: h("code", id),
      endpoint: h("code", endpoint),
      tools:
        toolsVerificadas.length > 0 &&
        h(
          "span.row",
          toolsVerificadas.map((tool) => h("code", tool)),
        ),
      contact: contato,
      sent: enviadoEm && day(enviadoEm.slice(0, "YYYY-MM-DD".length)),
    };
    return h(
      "li.card.stack",
      h("div.stack.tight", h("h3", name), h("p.muted.verbatim", description), h("p.row", tagBadges(tags))),
      h(
        "dl.facts.small",
        Object.entries(facts).map(([label, value]) => value && [h("dt.muted", t(label)), h("dd", value)]),
      ),
      optionalField(t("denialReason"), reason),
      h(
        "div.row",
        actionButton("button.primary", [icon("check"), t("approve")], outcome, approve),
        actionButton("button.danger", t("deny"), outcome, deny),
      ),
      outcome,
    );
  }

  async function load() {
    const { rows, warnings } = await listAll(call, "list_submissions", "submissions");
    drawList(list, rows, card);
    none.hidden = rows.length > 0;
    return warnings;
  }

  return { element: h("div", none, list), load };
}
