// Who was called for an answer, with which arguments, and how long each took.

import { h } from "../common/dom.js";
import { formatNumber } from "../common/i18n.js";
import { badge } from "../common/states.js";
import { t } from "./strings.js";

const TONES = { ok: "good", empty: "plain", error: "bad", timeout: "warn" };

export function callsOf({ steps, results, skipped }) {
  const slowest = Math.max(1, ...results.map(({ ms }) => ms));
  // Steps and results come in one order, but an entity that failed at discovery has a result and no step.
  const stepped = results.filter(({ tool }) => tool);

  function row(result) {
    const { entityName, tool, status, ms, error } = result;
    const step = steps[stepped.indexOf(result)];
    const bar = h("span.bar");
    bar.style.width = `${(ms / slowest) * 100}%`;
    return h(
      "li",
      h("div.row", h("strong", entityName), badge(TONES[status], t(`status.${status}`))),
      h(
        "div.stack.tight",
        step && h("p.row.call", h("code.tool", tool), argumentsOf(step)),
        error && h("p.small.verbatim", { lang: "en" }, error),
      ),
      h("div.timing", h("span", bar), h("span.small", `${formatNumber(ms, { maximumFractionDigits: 0 })} ms`)),
    );
  }

  const notCalled = skipped.map(({ entityId, reason }) =>
    h("li", h("code", entityId), " ", h("span.muted", { lang: "en" }, reason)),
  );
  return h(
    "section.stack",
    h("h2", t("calls")),
    h("ul.card.calls.bare", results.map(row)),
    skipped.length > 0 &&
      h("details.small", h("summary.muted", t("skipped")), h("ul.skipped.bare.stack.tight", notCalled)),
  );
}

function argumentsOf({ arguments: values, reasons }) {
  const given = Object.entries(values).map(([name, value]) =>
    h("code", { title: reasons[name] }, `${name}: ${JSON.stringify(value)}`),
  );
  return given.length ? given : h("span.muted.small", t("noArguments"));
}
