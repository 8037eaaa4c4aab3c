// Who was called for an answer, with which arguments, and how long each took.

import { h } from "../../common/dom.js";
import { formatNumber } from "../../common/i18n.js";
import { badge, serverText } from "../../common/states.js";
import { t } from "./strings.js";

const TONES = { ok: "good", empty: "plain", error: "bad", timeout: "warn" };

export function renderCalls({ steps, results, skipped }, folded) {
  // An entity with nothing to look up has a result, though it was not called.
  const attempts = results.filter(({ tool, error }) => tool || error);
  if (!attempts.length) return null;
  const slowest = Math.max(1, ...results.map(({ ms }) => ms));
  // Steps and results come in one order, but an entity whose tools were not called has a result and no step.
  const called = results.filter(({ tool }) => tool);

  function renderRow(result) {
    const { entityName, tool, status, ms, error } = result;
    const step = steps[called.indexOf(result)];
    const bar = h("span.bar");
    bar.style.width = `${(ms / slowest) * 100}%`;
    return h(
      "li",
      h("div.row", h("strong", entityName), badge(TONES[status], t(`call.${status}`))),
      h("div.stack.tight", step && h("p.row.call", h("code.tool", tool), renderArguments(step)), serverText(error)),
      h("div.timing", h("span", bar), h("span.small", `${formatNumber(ms, { maximumFractionDigits: 0 })} ms`)),
    );
  }

  const notCalled = skipped.map(({ entityId, reason }) =>
    h("li", h("code", entityId), " ", h("span.muted", { lang: "en" }, reason)),
  );
  return h(
    "details.fold.who-was-called",
    { open: !folded },
    h("summary", h("span", t("calls"))),
    h("ul.calls.bare", attempts.map(renderRow)),
    skipped.length > 0 &&
      h("details.small", h("summary.muted", t("skipped")), h("ul.skipped.bare.stack.tight", notCalled)),
  );
}

function renderArguments({ arguments: values, reasons }) {
  const given = Object.entries(values).map(([name, value]) =>
    h("code", { title: reasons[name] }, `${name}: ${JSON.stringify(value)}`),
  );
  return given.length ? given : h("span.muted.small", t("noArguments"));
}
