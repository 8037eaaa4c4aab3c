// What the tutor shared to look at, latest first. Those of the current stage start open.

import { drawList, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { chart } from "./figures/chart.js";
import { diagram } from "./figures/diagram.js";
import { inline, literal, markdown } from "./text/markdown.js";
import { plot } from "./figures/plot.js";
import { t } from "./strings.js";

const KINDS = {
  diagram: { iconName: "diagram", render: (block) => figure(block, diagram(block)) },
  chart: { iconName: "chart", render: (block) => figure(block, chart(block)) },
  plot: { iconName: "chart", render: (block) => figure(block, plot(block)) },
  message: { iconName: "book", render: (block) => markdown(block.body) },
};

export const isFigure = ({ type }) => type !== "message" && type in KINDS;

/** With no conversation beside it, Study shows the tutor's written lessons too: this stage's as the `briefing`. */
export function createMaterials({ isInChat }) {
  const briefing = h("div.stack.tight");
  const list = h("div.stack.tight");
  const element = h("section.stack.tight", h("h3", t("materials")), list);
  const belongs = ({ type, chat }) => (type === "message" ? isInChat && !chat : type in KINDS);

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
  const summary = h("summary", icon(iconName), h("span", literal(block.title)));
  return h("details.fold", { open, "data-block": block.id }, summary, render(block));
}

const figure = ({ caption }, content) => h("figure.stack", content, h("figcaption.muted.small", inline(caption)));
