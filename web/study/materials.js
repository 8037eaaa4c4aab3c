// What the tutor shared to look at, latest first. Those of the current stage start open.

import { drawList, h } from "../common/dom.js";
import { formatNumber } from "../common/i18n.js";
import { icon } from "../common/icons.js";
import { diagram } from "./diagram.js";
import { inline, markdown } from "./markdown.js";
import { t } from "./strings.js";

const KINDS = {
  diagram: { iconName: "diagram", render: (block) => figure(block, diagram(block)) },
  chart: { iconName: "chart", render: (block) => figure(block, bars(block)) },
  message: { iconName: "book", render: (block) => markdown(block.body) },
};

/** With no conversation beside it, Study shows the tutor's written lessons too: this stage's as the `briefing`. */
export function createMaterials({ standsAlone }) {
  const briefing = h("div.stack.tight");
  const list = h("div.stack.tight");
  const element = h("section.stack.tight", h("h3", t("materials")), list);
  const belongs = ({ type, chat }) => (type === "message" ? standsAlone && !chat : type in KINDS);

  function update({ blocks, progress }) {
    const isCurrent = ({ stage }) => stage === progress.stage;
    const placeOf = (block) => (block.type === "message" && isCurrent(block) ? "first" : "rest");
    const { first = [], rest = [] } = Object.groupBy(blocks.filter(belongs), placeOf);
    briefing.hidden = !first.length;
    element.hidden = !rest.length;
    drawList(briefing, first, (block) => fold(block, true));
    drawList(list, rest.reverse(), (block) => fold(block, isCurrent(block)));
  }

  return { briefing, element, update };
}

function fold(block, open) {
  const { iconName, render } = KINDS[block.type];
  const summary = h("summary", icon(iconName), h("span", block.title));
  return h("details.fold", { open, "data-block": block.id }, summary, render(block));
}

const figure = ({ caption }, content) => h("figure.stack", content, h("figcaption.muted.small", inline(caption)));

function bars({ points, unit }) {
  const largest = Math.max(...points.map(({ value }) => value)) || 1;
  function row({ label, value }) {
    const bar = h("span.bar");
    bar.style.width = `${(value / largest) * 100}%`;
    const amount = [formatNumber(value, { maximumSignificantDigits: 12 }), unit].filter(Boolean).join(" ");
    return [h("dt", label), h("dd", h("span", bar), h("span", amount))];
  }
  return h("dl.bars", points.map(row));
}
