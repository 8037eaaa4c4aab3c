// The Study surface: Activity, Hints, Notes and Plan. The panel and the MCP App each give it a transport:
//
//   attempt(attempt), hint({ blockId, seen }), readMaths({ kind, answer })   reach the server, or reject
//   loadCodeMirror()                                                         resolves to the editor's bundle, if any

import { draw, focusOn, h } from "../common/dom.js";
import { createActivity } from "./activity.js";
import { createHints } from "./hints.js";
import { createHistory } from "./history.js";
import { createMaterials } from "./materials.js";
import { createNews } from "./news.js";
import { notes } from "./notes.js";
import { planOf } from "./plan.js";
import { withVerdicts } from "./result.js";
import { t } from "./strings.js";
import { createTabs } from "./tabs.js";

/**
 * `refresh` fetches the view again, `onAttempt` hears the id of each new attempt sent from here, `onNews` hears how
 * many things have arrived out of sight, and `signal` says when the lesson is closed.
 */
export function createStudy(
  { key, url, runtimeUrls },
  { transport, refresh, signal, onAttempt, onNews, isInChat = false },
) {
  const lesson = {
    key,
    runtimeUrls,
    transport,
    signal,
    isInChat,
    onAttempt,
    panelLink,
    // A refusal often means that the lesson has moved on, so the view is refreshed either way.
    submit: (attempt) => transport.attempt(attempt).finally(refresh),
    revealHint: ({ id, hints }) => transport.hint({ blockId: id, seen: hints.length }).finally(refresh),
  };
  const activity = createActivity(lesson);
  const materials = createMaterials(lesson);
  const history = createHistory(lesson);
  const hints = createHints(lesson);
  const sections = h("div.sections", materials.briefing, activity.element, materials.element, history.element);
  const news = createNews(sections, { show: showNews, onCount: onNews ?? (() => {}) });
  const plan = h("div.sections");
  const hintCount = h("span.count", { "aria-hidden": true });
  const tabs = createTabs(t("study"), {
    activity: { label: t("tab.activity"), content: sections },
    hints: { label: [t("tab.hints"), hintCount], content: hints.element },
    notes: { label: t("tab.notes"), content: notes(key) },
    plan: { label: t("tab.plan"), content: plan },
  });
  const element = h("section.study", { "aria-label": t("study") }, tabs.list, tabs.panels, news.element);

  function update(fetched) {
    const view = withVerdicts(fetched);
    for (const part of [activity, materials, history, hints, news]) part.update(view);
    const { goal, level, learnerProfile, progress } = view;
    draw(plan, { goal, level, learnerProfile, plan: view.plan, progress }, planOf);
    const open = progress.status === "awaiting_attempt" && view.blocks.find(({ id }) => id === progress.activeBlockId);
    draw(hintCount, open?.hintsRemaining || "", (count) => count);
  }

  /** Builds a link to the full panel that takes the draft along, after the #, where no server sees it. */
  function panelLink(selector, ...label) {
    function carryDraft() {
      const form = activity.openForm();
      const carried = form?.draft.answer && new URLSearchParams({ block: form.blockId, draft: form.draft.answer });
      link.href = carried ? `${url}?${carried}` : url;
    }
    const link = h(selector, { href: url, target: "_blank", rel: "noopener", onclick: carryDraft }, label);
    return link;
  }

  /** Brings a block into view: the open activity, a material, or an earlier activity in the history. */
  function show(blockId) {
    tabs.select("activity");
    reveal(element.querySelector(`[data-block="${CSS.escape(blockId)}"]`) ?? activity.element);
  }

  function showNews(selector, blockId) {
    tabs.select("activity");
    const drawn = [...sections.querySelectorAll(selector)].find((target) => target.checkVisibility());
    reveal(drawn?.closest("details") ?? drawn ?? [...sections.querySelectorAll(`[data-block="${blockId}"]`)].at(-1));
  }

  return { element, update, show, panelLink };
}

function reveal(target) {
  const scroll = () => target.scrollIntoView({ block: "start" });
  focusOn(target, { preventScroll: true });
  if (!target.matches("details:not([open])")) return scroll();
  target.addEventListener("toggle", scroll, { once: true });
  target.open = true;
}
