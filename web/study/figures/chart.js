// A bar chart. Bars start from a common zero, so a negative one points left.

import { h } from "../../common/dom.js";
import { formatNumber } from "../../common/i18n.js";
import { literal } from "../text/markdown.js";

export function chart({ points, unit }) {
  const values = points.map(({ value }) => value);
  const least = Math.min(0, ...values);
  const span = Math.max(0, ...values) - least || 1;
  const percent = (length) => `${(length / span) * 100}%`;

  function row({ label, value }) {
    const bar = h(value < 0 ? "span.bar.negative" : "span.bar");
    bar.style.marginLeft = percent(Math.min(value, 0) - least);
    bar.style.width = percent(Math.abs(value));
    const amount = [formatNumber(value, { maximumSignificantDigits: 12 }), unit].filter(Boolean).join(" ");
    return [h("dt", literal(label)), h("dd", h("span", bar), h("span", amount))];
  }

  return h("dl.bars", points.map(row));
}
