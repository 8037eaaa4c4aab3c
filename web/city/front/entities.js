// The entities of the city. They are listed at once, and each one's live status follows when it is known.

import { actionButton } from "../../common/controls.js";
import { h, put } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { badge, empty, failure, outcomeArea, serverText, waiting } from "../../common/states.js";
import { callTool, liveListings } from "../api.js";
import { renderWarnings } from "../format.js";
import { liveBadge } from "../live-badge.js";
import { tagBadges } from "../tags.js";
import { t } from "./strings.js";

export function createEntityList() {
  const list = h("ul.grid.wide.bare");
  const footer = h("div.stack");

  async function load() {
    put(footer, !list.hasChildNodes() && waiting(t("loading")));
    try {
      await addPage();
    } catch (error) {
      put(footer, failure(error, h("button", { type: "button", onclick: load }, t("retry"))));
    }
  }

  // Entities come a page at a time, because each status is a live call to somebody's server.
  async function addPage(cursor) {
    const { entities, nextCursor, warnings } = await callTool("list_entities", { enabledOnly: true, cursor });
    const live = liveListings(entities, cursor).catch(() => []);
    if (!cursor) put(list);
    list.append(...entities.map((entity) => renderEntityCard(entity, live)));
    const outcome = outcomeArea();
    put(
      footer,
      renderWarnings(warnings),
      !list.hasChildNodes() &&
        empty("shop", t("noEntities"), t("cityIsEmpty"), h("a.button", { href: "#join" }, t("join"))),
      nextCursor && [actionButton("button", t("more"), outcome, () => addPage(nextCursor)), outcome],
    );
  }

  return {
    element: h(
      "section.wrap.stack",
      h("div.stack.tight", h("h2", t("entities")), h("p.muted", t("entitiesLead"))),
      list,
      footer,
    ),
    load,
  };
}

function renderEntityCard({ id, name, description, tags, transport }, live) {
  const status = h("span", badge("plain", t("live.checking")));
  const tools = h("div.stack.tight");
  live.then((listings) => {
    const listing = listings.find(({ entityId }) => entityId === id);
    put(status, liveBadge(listing?.status ?? "unknown"));
    put(tools, listing && renderTools(listing));
  });
  return h(
    "li.card.stack.entity",
    h("div.stack.tight", h("div.row.spread", h("h3", name), status), h("p.muted", description)),
    h("p.row", tagBadges(tags), transport === "demo" && badge("warn", t("fictional"))),
    tools,
  );
}

function renderTools({ tools, error }) {
  if (error) return serverText(error);
  const { true: storefronts = [], false: others = [] } = Object.groupBy(tools, ({ storefront }) => storefront);
  const renderReason = (tool) => h("li", h("code", tool.name), " ", h("span.muted", { lang: "en" }, tool.reason));
  return [
    h("span.eyebrow", t("storefronts")),
    storefronts.length
      ? h(
          "p.row",
          storefronts.map(({ name, description }) => h("code.storefront", { title: description }, icon("shop"), name)),
        )
      : h("p.muted.small", t("noStorefront")),
    others.length > 0 &&
      h(
        "details.small",
        h("summary.muted", t("otherTools", { n: others.length })),
        h("ul.skipped.bare.stack.tight", others.map(renderReason)),
      ),
  ];
}
