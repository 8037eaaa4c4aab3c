// The recruiter's page. Its views are the list (#), one candidate (#candidate/ID) and a comparison (#compare/ID,ID).

import { field, form } from "../common/controls.js";
import { focusOn, h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { applyPreferences } from "../common/preferences.js";
import { failure, notice, waiting } from "../common/states.js";
import { masthead } from "../interview/page.js";
import { createApi } from "./api.js";
import { candidateView } from "./candidate.js";
import { comparisonView } from "./comparison.js";
import { guardLinks } from "./invite.js";
import { createOverview } from "./overview.js";
import { t } from "./strings.js";

const WORD_REFUSALS = ["magic_word_wrong", "magic_word_not_configured"];

applyPreferences();
document.title = `${t("title")} · GTA7 City`;
const main = h("main.page.stack");
let session = null;
let latestRoute = 0;

function lock() {
  session = null;
  guardLinks(false);
  latestRoute++;
  const word = h("input", { type: "password", required: true, autocomplete: "current-password" });
  async function unlock(outcome) {
    const api = createApi(word.value.trim());
    try {
      const catalog = await api.listExercises();
      session = { api, catalog, overview: createOverview(api, catalog, lock) };
    } catch (error) {
      if (!WORD_REFUSALS.includes(error.code)) throw error;
      return put(outcome, notice("bad", t(error.code)));
    }
    await route();
  }
  const fields = [
    h("h1", t("title")),
    h("p.muted", t("lead")),
    field(t("magicWord"), word, t("magicWordHelp")),
    h("button.primary", icon("lock"), t("unlock")),
  ];
  put(main, form("form.card.sheet.stack", fields, unlock));
}

async function route() {
  if (!session) return;
  const { api, catalog, overview } = session;
  const thisRoute = ++latestRoute;
  const [view, ids] = location.hash.slice(1).split("/");
  if (!ids) {
    put(main, overview.element);
    return overview.reload();
  }
  const back = h("a.button.quiet.back", { href: "#" }, t("back"));
  put(main, back, waiting(t("loading")));
  scrollTo(0, 0);
  let content;
  try {
    const candidates = await Promise.all(ids.split(",").map(api.getCandidate));
    content =
      view === "compare" ? comparisonView(candidates, catalog) : candidateView(candidates[0], catalog, api, route);
  } catch (error) {
    content = failure(error);
  }
  if (thisRoute !== latestRoute) return;
  put(main, back, content);
  focusOn(main, { preventScroll: true });
}

addEventListener("hashchange", route);
document.body.append(masthead("GTA7 City"), main);
lock();
