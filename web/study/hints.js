// The open activity's hints, one at a time. The server holds the ones not yet asked for.

import { actionButton } from "../common/controls.js";
import { draw, drawList, focusOn, h, put } from "../common/dom.js";
import { empty, outcomeArea } from "../common/states.js";
import { markdown } from "./text/markdown.js";
import { t } from "./strings.js";

export function createHints(lesson) {
  const intro = h("div");
  const list = h("ol.hints.bare.stack.tight");
  const outcome = outcomeArea();
  const label = h("span");
  const button = actionButton("button", label, outcome, reveal);
  let block;

  async function reveal() {
    const shown = block.hints.length;
    await lesson.revealHint(block).catch((error) => {
      if (list.childElementCount === shown) throw error;
    });
    if (list.lastElementChild) focusOn(list.lastElementChild);
  }

  function update({ blocks, progress }) {
    block = blocks.find(({ id }) => id === progress.activeBlockId);
    const { hints = [], hintsRemaining = 0 } = block ?? {};
    if (hints.length !== list.childElementCount) put(outcome); // A hint whose reply was lost has arrived.
    const any = hints.length + hintsRemaining > 0;
    draw(intro, [any, Boolean(block), hintsRemaining > 0], () =>
      any
        ? h("p.muted", t(hintsRemaining ? "hintsIntro" : "hintsSpent"))
        : empty("bulb", t("noHints"), t(block ? "noHintsText" : "noHintsYet")),
    );
    drawList(list, [...hints.entries()], ([index, hint]) =>
      h("li.stack.tight", h("span.eyebrow", t("hintNumber", { n: index + 1 })), markdown(hint)),
    );
    put(label, t("showHint", { n: hintsRemaining }));
    button.hidden = !hintsRemaining || progress.status !== "awaiting_attempt";
  }

  return { element: h("div.stack", intro, list, button, outcome), update };
}
