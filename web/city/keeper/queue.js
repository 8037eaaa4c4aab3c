// The submissions that wait for the keeper. A decision names the version that was read.

import { actionButton, optionalField } from "../../common/controls.js";
import { drawList, h } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { badge, outcomeArea } from "../../common/states.js";
import { listAll } from "../api.js";
import { formatDay, renderFacts } from "../format.js";
import { renderHints } from "../hints-editor.js";
import { tagBadges } from "../tags.js";
import { t } from "./strings.js";

export function createQueue(call, change) {
  const list = h("ul.grid.wide.bare");
  const none = h("p.card.muted", { hidden: true }, t("queueEmpty"));
  const firstVersions = new Map();

  function renderCard(submission) {
    const { id, version, name, description, tags } = submission;
    if (!firstVersions.has(id)) firstVersions.set(id, version);
    const outcome = outcomeArea();
    const reason = h("input", { maxlength: 500 });
    const approve = () => change("approve_entity", { id, version }, t("approved", { name }));
    const deny = () => change("deny_entity", { id, version, motivo: reason.value }, t("denied", { name }));
    return h(
      "li.card.stack",
      h(
        "div.stack.tight",
        h("div.row.spread", h("h3", name), firstVersions.get(id) !== version && badge("warn", t("changedSinceOpened"))),
        h("p.muted.verbatim", description),
        h("p.row", tagBadges(tags)),
      ),
      renderSubmissionFacts(submission),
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
    drawList(list, rows, renderCard);
    none.hidden = rows.length > 0;
    return warnings;
  }

  return { element: h("div", none, list), load };
}

function renderSubmissionFacts({ id, endpoint, contato, enviadoEm, toolsVerificadas = [], hints }) {
  const tools = toolsVerificadas.map((tool) => h("code", tool));
  return renderFacts([
    [t("id"), h("code", id)],
    [t("endpoint"), h("code", endpoint)],
    [t("tools"), tools.length > 0 && h("span.row", tools)],
    [t("hints"), renderHints(hints)],
    [t("contact"), contato],
    [t("sent"), enviadoEm && formatDay(enviadoEm.slice(0, "YYYY-MM-DD".length))],
  ]);
}
