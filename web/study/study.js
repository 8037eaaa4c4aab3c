// The Study surface: Activity, Hints, Notes and Plan. The panel and the MCP App each give it a transport:
//
//   attempt(attempt), hint({ blockId, seen })   reach the server, and reject with a RequestError
//   loadCodeMirror()                            resolves to the editor's bundle, if there is one
//   workerUrl                                   where JavaScript can be run, if anywhere

import { draw, focusOn, h } from "../common/dom.js";
import { createActivity } from "./activity.js";
import { createHints } from "./hints.js";
import { createHistory } from "./history.js";
import { createMaterials } from "./materials.js";
import { notes } from "./notes.js";
import { planOf } from "./plan.js";
import { t } from "./strings.js";
import { createTabs } from "./tabs.js";

/** `refresh` fetches the view again, and `onAttempt` hears of each attempt that was stored. */
export function createStudy({ key, url }, { transport, refresh, onAttempt, standsAlone = false }) {
  const lesson = {
    key,
    url,
    transport,
    standsAlone,
    // A refusal often means that the lesson has moved on, so the view is refreshed either way.
    async submit(attempt) {
      const stored = await transport.attempt(attempt).finally(refresh);
      await onAttempt(stored);
      return stored;
    },
    revealHint: ({ id, hints }) => transport.hint({ blockId: id, seen: hints.length }).finally(refresh),
  };
  const [activity, materials, history, hints] = [createActivity, createMaterials, createHistory, createHints].map(
    (create) => create(lesson),
  );
  const plan = h("div.sections");
  const hintCount = h("span.count", { "aria-hidden": true });
  const tabs = createTabs(t("study"), {
    activity: {
      label: t("tab.activity"),
      content: h("div.sections", materials.briefing, activity.element, materials.element, history.element),
    },
    hints: { label: [t("tab.hints"), hintCount], content: hints.element },
    notes: { label: t("tab.notes"), content: notes(key) },
    plan: { label: t("tab.plan"), content: plan },
  });
  const element = h("section.study", { "aria-label": t("study") }, tabs.list, tabs.panels);

  function update(view) {
    for (const part of [activity, materials, history, hints]) part.update(view);
    const { goal, level, learnerProfile, progress } = view;
    draw(plan, { goal, level, learnerProfile, plan: view.plan, progress }, planOf);
    const open = progress.status === "awaiting_attempt" && view.blocks.find(({ id }) => id === progress.activeBlockId);
    draw(hintCount, open?.hintsRemaining || "", (count) => count);
  }

  /** Brings a block into view: the open activity, a material, or an earlier activity in the history. */
  function show(blockId) {
    tabs.select("activity");
    const target = element.querySelector(`[data-block="${CSS.escape(blockId)}"]`) ?? activity.element;
    const scroll = () => target.scrollIntoView({ block: "start" });
    focusOn(target, { preventScroll: true });
    if (!target.matches("details:not([open])")) return scroll();
    target.addEventListener("toggle", scroll, { once: true });
    target.open = true;
  }

  return { element, update, show };
}
