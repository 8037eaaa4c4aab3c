// What the city found at an author's server: the receipt, the advice, and how it reads each storefront.

import { copyable } from "../common/controls.js";
import { h } from "../common/dom.js";
import { notice } from "../common/states.js";
import { itemRow } from "./answer.js";
import { t } from "./strings.js";

export function reportOf({ id, receipt, advice, tools }) {
  const part = (title, ...content) => h("div.stack.tight", h("h2", t(title)), content);
  const others = tools.filter(({ storefront }) => !storefront);
  return h(
    "div.stack",
    notice("good", h("strong", t(receipt ? "submitted" : "wouldBeAccepted", { id }))),
    receipt && part("receipt", copyable(receipt), h("p.muted.small", t("receiptHelp"))),
    advice.length > 0 &&
      part(
        "advice",
        h(
          "ul.steps",
          { lang: "en" },
          advice.map((line) => h("li", withCode(line))),
        ),
      ),
    part("storefronts", tools.filter(({ storefront }) => storefront).map(storefrontReport)),
    others.length > 0 &&
      part(
        "onRequest",
        h(
          "dl.facts.small",
          others.map(({ name, reason }) => fact(name, inEnglish(reason))),
        ),
      ),
  );
}

const fact = (name, ...said) => [h("dt", h("code", name)), h("dd.muted", said)];
const inEnglish = (text) => h("span", { lang: "en" }, text);
const withCode = (line) => line.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

function storefrontReport({ name, parameters, sample }) {
  const parameter = ({ name, slot, reason }) =>
    fact(name, slot ? t(`gets.${slot}`) : [t("gets.nothing"), " ", inEnglish(reason)]);
  const said = sample?.error ?? sample?.text;
  return h(
    "details.fold",
    h("summary", h("span", h("code.tool", name))),
    h(
      "div.stack.tight",
      h("dl.facts.small", parameters.map(parameter)),
      said && h("blockquote.theirs.verbatim", said),
      sample && [
        h("p.muted.small", t("sampleRead", { n: sample.count })),
        h("ul.items.bare", sample.items.map(itemRow)),
      ],
    ),
  );
}
