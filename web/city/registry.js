// Every entity as the keeper sees it: on or off, pinned or not, and how its tools have drifted since approval.

import { actionButton } from "../common/controls.js";
import { drawList, h } from "../common/dom.js";
import { badge, notice, outcomeArea } from "../common/states.js";
import { statusBadge } from "./entities.js";
import { joined, tagName } from "./facts.js";
import { t } from "./strings.js";
import { listAll, liveListings } from "./tools.js";

export function registry(call, done) {
  const list = h("ul.card.rows.bare", { hidden: true });
  let listings = [];
  let latest = 0;

  function row({ entity, listing }) {
    const { id, name, endpoint, transport, tags, enabled, pinned } = entity;
    const outcome = outcomeArea();
    const action = (label, tool, values) =>
      actionButton("button.small", t(label), outcome, async () => {
        await call(tool, { id, ...values });
        await done(t(`${label}.done`, { name }));
      });
    const status = enabled ? listing && statusBadge(listing.status) : statusBadge("disabled");
    const changes = driftOf(listing);
    return h(
      "li.stack.tight",
      h(
        "div.row.spread",
        h(
          "div",
          h("div.row", h("h3", name), status, pinned && badge("plain", t("pinned"))),
          h("p.muted.small", joined(id, endpoint ?? transport, tags.map(tagName).join(", "))),
        ),
        h(
          "div.row",
          action(pinned ? "unpin" : "pin", "update_entity", { patch: { pinned: !pinned } }),
          action(enabled ? "disable" : "enable", "update_entity", { patch: { enabled: !enabled } }),
        ),
      ),
      listing?.error && h("p.small.verbatim", { lang: "en" }, listing.error),
      changes.length > 0 &&
        notice(
          "warn",
          h("strong", t(pinned ? "driftHeld" : "drift")),
          h("ul.bare.stack.tight", changes),
          action("approveTools", "approve_entity"),
        ),
      outcome,
    );
  }

  async function load() {
    const turn = ++latest;
    const { rows: entities, warnings } = await listAll(call, "list_entities", "entities");
    function show(live) {
      if (turn !== latest) return;
      listings = live;
      const listingOf = ({ id, enabled }) => (enabled ? live.find(({ entityId }) => entityId === id) : undefined);
      drawList(
        list,
        entities.map((entity) => ({ entity, listing: listingOf(entity) })),
        row,
      );
      list.hidden = !entities.length;
    }
    // An entity that is down makes the live listing slow, and that is when the keeper wants to switch it off.
    show(listings);
    show(await liveListings(entities.filter(({ enabled }) => enabled)));
    return warnings;
  }

  return { element: h("div.stack.tight", h("p.muted", t("pinHelp")), list), load };
}

function driftOf(listing) {
  const described = (name) => listing.tools.find((tool) => tool.name === name)?.description;
  const change = (kind, name) =>
    h("li.small", t(`drift.${kind}`), " ", h("code", name), " ", h("span.muted", described(name)));
  return Object.entries(listing?.drift ?? {}).flatMap(([kind, names]) => names.map((name) => change(kind, name)));
}
