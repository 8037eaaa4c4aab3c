// The recruiter's first view: invitations, the list of candidates, downloads and grades.

import { actionButton } from "../common/controls.js";
import { h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { badge, failure, notice, outcomeArea, waiting } from "../common/states.js";
import { gradingSection } from "./grading.js";
import { inviteSection } from "./invite.js";
import { createList } from "./list.js";
import { t } from "./strings.js";

const TONE_OF_LEVEL = { ok: "plain", warning: "warn", problem: "bad" };

export function createOverview(api, catalog, lock) {
  const state = h("div.stack.tight", waiting(t("loading")));
  const list = createList(api, catalog);
  let latestLoad = 0;

  async function reload() {
    const thisLoad = ++latestLoad;
    try {
      const { candidates, warnings } = await api.listCandidates();
      if (thisLoad !== latestLoad) return;
      put(
        state,
        warnings.map((text) => serverNotice("warn", text)),
      );
      list.show(candidates);
    } catch (error) {
      put(state, failure(error));
    }
  }

  const buttons = h(
    "div.row",
    actionButton("button", [icon("repeat"), t("refresh")], outcomeArea(), reload),
    h("button", { type: "button", onclick: lock }, icon("lock"), t("lock")),
  );
  const element = h(
    "div.stack",
    h("header.row.spread", h("h1", t("title")), buttons),
    catalog.isSample && notice("plain", t("onlySample")),
    catalog.problems.map((text) => serverNotice("bad", text)),
    h(
      "div.stack.tight",
      catalog.exercises.length > 0 && inviteSection(api, catalog, reload),
      gradingSection(api, reload),
      exercisesSection(catalog),
    ),
    state,
    list.element,
  );
  return { element, reload };
}

/** The server's own sentences are in English. */
const serverNotice = (tone, text) => notice(tone, h("p", { lang: "en" }, text));

function exercisesSection({ exercises }) {
  const toFix = exercises.flatMap(({ remarks }) => remarks).filter(({ level }) => level !== "ok").length;
  const describe = ({ name, todos, remarks }) =>
    h(
      "div.stack.tight",
      h("h2.eyebrow", name),
      h("p", todos.map(({ title }) => title).join(" · ")),
      remarks.map(({ level, text }) => serverNotice(TONE_OF_LEVEL[level], text)),
    );
  return h(
    "details.fold",
    h("summary", icon("book"), h("span", t("exercises")), toFix > 0 && badge("warn", t("toFix", { n: toFix }))),
    h("div.stack", exercises.map(describe)),
  );
}
