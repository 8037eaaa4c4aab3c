// A diagram: each box is a button, and selecting it says in words what it connects to.

import { h, put, svg } from "../../common/dom.js";
import { layOut } from "./diagram-layout.js";
import { literal, markdown } from "../text/markdown.js";
import { t } from "../strings.js";

export function diagram({ nodes, edges }) {
  const labelOf = (id) => nodes.find((node) => node.id === id).label;
  const links = edges.filter(({ from, to }) => from !== to);
  const buttons = new Map(nodes.map((node) => [node.id, box(node)]));
  const arrows = links.map(() => svg("path", {}));
  const detail = h("div.diagram-detail.stack.tight", { "aria-live": "polite" }, h("p.muted.small", t("selectNode")));

  /** An arrow from a box to itself is a sign inside the box. */
  function box(node) {
    const loops = edges.filter(({ from, to }) => from === node.id && to === node.id);
    return h(
      "button",
      { type: "button", "aria-pressed": false, onclick: () => select(node) },
      h("span", literal(node.label)),
      loops.map(({ label = "" }) => h("span.muted.small", "↻ ", literal(label))),
    );
  }

  function select(node) {
    for (const [id, button] of buttons) button.ariaPressed = String(id === node.id);
    links.forEach(({ from, to }, index) => arrows[index].classList.toggle("lit", from === node.id || to === node.id));
    const neighbours = (title, near, far) => {
      const touching = edges.filter((edge) => edge[near] === node.id);
      const names = touching.map((edge) => labelOf(edge[far]) + (edge.label ? ` (${edge.label})` : ""));
      return names.length > 0 && h("p.muted.small", literal(t(title, { names: names.join(", ") })));
    };
    put(
      detail,
      h("strong", literal(node.label)),
      node.detail && markdown(node.detail),
      neighbours("comesFrom", "to", "from"),
      neighbours("leadsTo", "from", "to"),
    );
  }

  if (globalThis.rendering) return [drawing(buttons, links, arrows), detail];
  const inWords = ({ from, to, label }) => h("li", `${labelOf(from)} → ${labelOf(to)}`, label && ` (${label})`);
  return [h("div.diagram.row", [...buttons.values()]), h("ul.small", edges.map(inWords)), detail];
}

/** Lays the diagram out whenever its frame changes width, since only then are the boxes' sizes known. */
function drawing(buttons, links, arrows) {
  const labels = links.map(({ label }) => label && h("span.edge-label", literal(label)));
  const canvas = h("div.canvas", svg("svg", { "aria-hidden": true }, arrows), labels, [...buttons.values()]);
  const frame = h("div.diagram", canvas);
  const sizeOf = (element) => ({ width: element?.offsetWidth ?? 0, height: element?.offsetHeight ?? 0 });
  const centreOn = (element, { x, y }) => Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
  let laidOutFor = 0;

  function arrange() {
    if (!frame.clientWidth || frame.clientWidth === laidOutFor) return;
    laidOutFor = frame.clientWidth;
    const boxes = new Map([...buttons].map(([id, button]) => [id, sizeOf(button)]));
    const edges = links.map(({ from, to }, index) => ({ from, to, ...sizeOf(labels[index]) }));
    const layout = layOut(boxes, edges, frame.clientWidth);
    Object.assign(canvas.style, { width: `${layout.width}px`, height: `${layout.height}px` });
    for (const [id, button] of buttons) centreOn(button, layout.centres.get(id));
    layout.arrows.forEach(({ path, label }, index) => {
      arrows[index].setAttribute("d", path);
      if (labels[index]) centreOn(labels[index], label);
    });
  }

  new ResizeObserver(() => requestAnimationFrame(arrange)).observe(frame);
  return frame;
}
