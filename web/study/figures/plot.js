// A plot of functions, from the values that the server worked out at even steps of x.

import { h, put, svg } from "../../common/dom.js";
import { formatNumber } from "../../common/i18n.js";
import { literal } from "../text/markdown.js";
import { t } from "../strings.js";

const MARGIN = { left: 46, right: 14, top: 10, bottom: 24 }; // In pixels, as are the next two.
const MAX_HEIGHT = 300;
const TICK_SPACING = 60;
const OUTLIER_SHARE = 0.06;

export function plot(block) {
  const frame = h("div.plot");
  let drawnFor = 0;
  function redraw() {
    if (!frame.clientWidth || frame.clientWidth === drawnFor) return;
    drawnFor = frame.clientWidth;
    put(frame, graph(block, drawnFor));
  }
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(frame);
  const entry = ({ label }, index) =>
    h("li", svg("svg", { "aria-hidden": true }, curve("M0 5H24", index)), h("span", literal(label)));
  return [frame, h("ul.legend.bare.row", block.functions.map(entry))];
}

const curve = (d, index) => svg("path", { d, class: `curve series-${index}` });

function graph({ functions, from, to }, width) {
  const height = Math.min(MAX_HEIGHT, width * 0.7);
  const inner = { width: width - MARGIN.left - MARGIN.right, height: height - MARGIN.top - MARGIN.bottom };
  const [low, high] = verticalRange(functions);
  const xOf = (x) => ((x - from) / (to - from)) * inner.width;
  const yOf = (y) => ((high - y) / (high - low)) * inner.height;
  const rule = (value, d) => svg("path", { d, class: value === 0 ? "axis" : "grid" });

  const columns = ticks(from, to, inner.width).map((x) => [
    rule(x, `M${xOf(x)} 0V${inner.height}`),
    svg("text", { x: xOf(x), y: inner.height + 16, "text-anchor": "middle" }, tickLabel(x)),
  ]);
  const rows = ticks(low, high, inner.height).map((y) => [
    rule(y, `M0 ${yOf(y)}H${inner.width}`),
    svg("text", { x: -6, y: yOf(y) + 4, "text-anchor": "end" }, tickLabel(y)),
  ]);
  const curves = functions.map(({ values }, index) => {
    const heights = values.map((value) => (value === null ? null : yOf(value)));
    return curve(pathThrough(heights, inner), index);
  });
  const names = functions.map(({ expression }) => expression).join(", ");
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": t("plotOf", { names, from, to }) },
    // The inner <svg> clips the curves to the grid.
    svg("g", { transform: `translate(${MARGIN.left} ${MARGIN.top})` }, columns, rows, svg("svg", inner, curves)),
  );
}

/** Shows every value, unless a pole such as that of 1/x would flatten the rest. */
function verticalRange(functions) {
  const ranges = functions.map(({ values }) => {
    const sorted = values.filter((value) => value !== null).sort((a, b) => a - b);
    const skipped = Math.floor(sorted.length * OUTLIER_SHARE);
    const [low, high] = [sorted[skipped], sorted.at(-1 - skipped)];
    const hasPole = high > low && sorted.at(-1) - sorted[0] > 5 * (high - low) && !isSmooth(values);
    return hasPole ? [low, high] : [sorted[0], sorted.at(-1)];
  });
  const [low, high] = [Math.min(...ranges.flat()), Math.max(...ranges.flat())];
  const padding = (high - low) * 0.08 || Math.abs(high) || 1;
  return [low - padding, high + padding];
}

/** A narrow bell curve is mostly outliers too, but it climbs in small steps. */
function isSmooth(values) {
  const known = values.filter((value) => value !== null);
  const steps = known.slice(1).map((value, index) => Math.abs(value - known[index]));
  return Math.max(...steps) < (Math.max(...known) - Math.min(...known)) / 3;
}

/** Lifts the pen where there is no value, and where the curve jumps, as at a pole or at a step of floor(x). */
function pathThrough(heights, { width, height }) {
  const rise = (index) => heights[index] - heights[index - 1];
  function jumpsTo(index) {
    const [before, step, after] = [rise(index - 1), rise(index), rise(index + 1)];
    const crossesPole = Math.abs(step) > height && step * before < 0 && step * after < 0;
    return crossesPole || Math.abs(step) > 4 + 8 * Math.max(Math.abs(before), Math.abs(after));
  }
  const commands = heights.map((y, index) => {
    if (y === null) return "";
    const startsAnew = heights[index - 1] == null || jumpsTo(index);
    const clamped = Math.max(-20 * height, Math.min(20 * height, y));
    return `${startsAnew ? "M" : "L"}${((index / (heights.length - 1)) * width).toFixed(1)} ${clamped.toFixed(1)}`;
  });
  return commands.join("");
}

/** Returns round numbers from `low` to `high`, in steps of 1, 2 or 5 times a power of ten. */
function ticks(low, high, pixels) {
  const rough = ((high - low) * TICK_SPACING) / pixels;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough * 0.7);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step || 0);
}

function tickLabel(value) {
  const isExtreme = value !== 0 && (Math.abs(value) >= 1e5 || Math.abs(value) < 1e-3);
  return formatNumber(value, { maximumSignificantDigits: 6, notation: isExtreme ? "scientific" : "standard" });
}
