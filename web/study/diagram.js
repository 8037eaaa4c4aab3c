// A diagram: nodes are buttons laid out in rows by the browser, and arrows are drawn to wherever they land.
// Selecting a node says in words what it connects to, so nothing depends on seeing the arrows.

import { h, put, svg } from "../common/dom.js";
import { markdown } from "./markdown.js";
import { t } from "./strings.js";

// In pixels.
const [ROW_GAP, DETOUR, LANE] = [40, 14, 6];
const LANES = 3;

export function diagram({ nodes, edges }) {
  const buttons = new Map(
    nodes.map((node) => [
      node.id,
      h("button", { type: "button", "aria-pressed": false, onclick: () => select(node) }, node.label),
    ]),
  );
  const arrows = edges.map(() => svg("path", {}));
  const rows = rowsOf(nodes, edges).map((ids) =>
    h(
      "div.diagram-row",
      ids.map((id) => buttons.get(id)),
    ),
  );
  const canvas = h("div.diagram", svg("svg", { "aria-hidden": true }, arrows), rows);
  const detail = h("div.diagram-detail.stack.tight", { "aria-live": "polite" }, h("p.muted.small", t("selectNode")));

  function select(node) {
    for (const [id, button] of buttons) button.ariaPressed = String(id === node.id);
    edges.forEach(({ from, to }, index) => arrows[index].classList.toggle("lit", from === node.id || to === node.id));
    const neighbours = (title, near, far) => {
      const names = edges.filter((edge) => edge[near] === node.id).map((edge) => buttons.get(edge[far]).textContent);
      return names.length > 0 && h("p.muted.small", t(title, { names: names.join(", ") }));
    };
    put(
      detail,
      h("strong", node.label),
      node.detail && markdown(node.detail),
      neighbours("comesFrom", "to", "from"),
      neighbours("leadsTo", "from", "to"),
    );
  }

  new ResizeObserver(() => {
    const boxes = [...buttons.values()].map(boxOf);
    edges.forEach(({ from, to }, index) => {
      arrows[index].setAttribute("d", arrow(boxOf(buttons.get(from)), boxOf(buttons.get(to)), boxes, index % LANES));
    });
  }).observe(canvas);
  return [canvas, detail];
}

/** Each node goes one row below the lowest node that leads to it. An edge that closes a cycle is ignored. */
function rowsOf(nodes, edges) {
  const order = [];
  const seen = new Set();
  function visit(id) {
    if (seen.has(id)) return;
    seen.add(id);
    for (const edge of edges) if (edge.from === id) visit(edge.to);
    order.unshift(id);
  }
  for (const { id } of nodes) visit(id);
  const depths = new Map();
  for (const id of order) {
    const above = edges.filter(({ from, to }) => to === id && depths.has(from)).map(({ from }) => depths.get(from));
    depths.set(id, Math.max(-1, ...above) + 1);
  }
  return Object.values(
    Object.groupBy(
      nodes.map(({ id }) => id),
      (id) => depths.get(id),
    ),
  );
}

function boxOf({ offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height }) {
  return { left, top, right: left + width, bottom: top + height, x: left + width / 2, y: top + height / 2 };
}

/** Straight down to the next row. Otherwise around the boxes between: down on the right, up on the left. */
function arrow(from, to, boxes, lane) {
  const gap = to.top - from.bottom;
  if (gap > 0 && gap < ROW_GAP) {
    return `M${from.x} ${from.bottom}C${from.x} ${to.top - 10} ${to.x} ${from.bottom} ${to.x} ${to.top - 1}m-4-6l4 6l4-6`;
  }
  const [side, out] = gap > 0 ? ["right", 1] : ["left", -1];
  const passed = boxes.filter(({ top, bottom }) => bottom >= Math.min(from.y, to.y) && top <= Math.max(from.y, to.y));
  const far = out * (Math.max(...passed.map((box) => out * box[side])) + DETOUR + lane * LANE);
  const [start, end] = [from.y + 6 * out, to.y - 6 * out];
  return `M${from[side]} ${start}H${far}V${end}H${to[side] + out}m${6 * out} -4l${-6 * out} 4l${6 * out} 4`;
}
