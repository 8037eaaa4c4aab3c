// Every entity as the keeper sees it: on or off, pinned or not, and how its tools have drifted since approval.

import { actionButton } from "../../common/controls.js";
import { draw, drawList, h, put } from "../../common/dom.js";
import { badge, notice, outcomeArea, serverText } from "../../common/states.js";
import { listAll, liveListings } from "../api.js";
import { joinFacts } from "../format.js";
import { liveBadge } from "../live-badge.js";
import { formatTags } from "../tags-field.js";
import { removeButton, toggleButton } from "./editing.js";
import { renderEntityForm } from "./entity-form.js";
import { renderEntityLogin } from "./entity-login.js";
import { t } from "./strings.js";

export function createRegistry(call, change, announce) {
  const list = h("ul.card.rows.bare", { hidden: true });
  // A listing arrives later than its row, and must not disturb a form that is open there.
  const showListingByRow = new WeakMap();
  let listings = [];
  let latestLoad = 0;

  function renderRow(entity) {
    const { id, name, endpoint, transport, tags, enabled, pinned, oauth } = entity;
    const outcome = outcomeArea();
    const editing = h("div");
    const signingIn = h("div");
    const status = h("span.row");
    const problems = h("div.stack.tight");
    const findListing = () => (enabled ? listings.find(({ entityId }) => entityId === id) : { status: "disabled" });

    function changeButton(label, tool, values) {
      const work = () => change(tool, { id, ...values }, t(`${label}.done`, { name }));
      return actionButton("button.small", t(label), outcome, work);
    }

    async function save(patch) {
      if (Object.keys(patch).length) await change("update_entity", { id, patch }, t("saved", { name, ...patch }));
      put(editing);
    }

    async function loadForm() {
      const toolNames = findListing()?.tools?.map((tool) => tool.name) ?? [];
      return renderEntityForm((await call("get_entity", { id })).entity, toolNames, save);
    }

    function loadLogin() {
      return renderEntityLogin(entity, call, (message) => {
        put(signingIn);
        announce(message);
      });
    }

    async function rereadTools() {
      const [{ error, toolCount }] = (await call("refresh_entity", { id })).entities;
      if (error) put(outcome, notice("bad", h("strong", t("rereadTools.failed")), serverText(error)));
      else announce(t("rereadTools.done", { name, n: toolCount }));
    }

    function renderProblems(listing) {
      const changes = renderDrift(listing);
      return [
        serverText(listing?.error),
        changes.length > 0 &&
          notice(
            "warn",
            h("strong", t(pinned ? "driftHeld" : "drift")),
            h("ul.bare.stack.tight", changes),
            changeButton("approveTools", "approve_entity", { version: listing.version }),
          ),
      ];
    }

    function showListing() {
      draw(status, findListing()?.status, (value) => value && liveBadge(value));
      draw(problems, findListing(), renderProblems);
    }

    const remove = () => change("remove_entity", { id }, t("removed", { name }));
    const row = h(
      "li.stack.tight",
      h(
        "div.row.spread",
        h(
          "div",
          h("div.row", h("h3", name), status, pinned && badge("plain", t("pinned")), oauth && badge("plain", "OAuth")),
          h("p.muted.small", joinFacts(id, endpoint ?? transport, formatTags(tags))),
        ),
        h(
          "div.row",
          toggleButton(t("edit"), editing, outcome, loadForm),
          transport === "http" && toggleButton(t(oauth ? "login" : "connectMore"), signingIn, outcome, loadLogin),
          enabled && transport === "http" && actionButton("button.small", t("rereadTools"), outcome, rereadTools),
          changeButton(pinned ? "unpin" : "pin", "update_entity", { patch: { pinned: !pinned } }),
          changeButton(enabled ? "disable" : "enable", "update_entity", { patch: { enabled: !enabled } }),
          removeButton(t("reallyRemoveEntity", { name }), outcome, remove),
        ),
      ),
      problems,
      editing,
      signingIn,
      outcome,
    );
    showListingByRow.set(row, showListing);
    return row;
  }

  function showListings() {
    for (const row of list.children) showListingByRow.get(row)();
  }

  async function load() {
    const thisLoad = ++latestLoad;
    const { rows: entities, warnings } = await listAll(call, "list_entities", "entities");
    if (thisLoad !== latestLoad) return warnings;
    // An entity that is down makes the live listing slow, and that is when the keeper wants to switch it off.
    drawList(list, entities, renderRow);
    list.hidden = !entities.length;
    showListings();
    const live = await liveListings(entities.filter(({ enabled }) => enabled));
    if (thisLoad === latestLoad) listings = live;
    showListings();
    return warnings;
  }

  return { element: h("div.stack", h("p.muted", t("pinHelp")), list), load };
}

function renderDrift(listing) {
  const descriptionOf = (name) => listing.tools.find((tool) => tool.name === name)?.description;
  const renderChange = (kind, name) =>
    h("li.small", t(`drift.${kind}`), " ", h("code", name), " ", h("span.muted", descriptionOf(name)));
  return Object.entries(listing?.drift ?? {}).flatMap(([kind, names]) => names.map((name) => renderChange(kind, name)));
}
