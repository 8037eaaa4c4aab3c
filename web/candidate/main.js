// The candidate's page, at their invitation's URL. Opening it is not logged and does not start the clock.

import { actionButton } from "../common/controls.js";
import { draw, h, put } from "../common/dom.js";
import { applyPreferences } from "../common/preferences.js";
import { empty, failure, outcomeArea, waiting } from "../common/states.js";
import { masthead } from "../interview/page.js";
import { callInvitation } from "./api.js";
import { createClock } from "./clock.js";
import { createHandIn } from "./hand-in.js";
import { connectAssistant, getProject, whatIsLogged } from "./steps.js";
import { t } from "./strings.js";

const REFRESH_MS = 60_000;
const CLOSED = ["invitation_required", "expired"];

applyPreferences();
const main = h("main.page.narrow.stack", waiting(t("loading")));
const clock = createClock(() => show(shown));
const handIn = createHandIn(refresh);
const parts = { header: h("header.stack.tight"), project: h("div"), connect: h("div") };
let shown = null;
let latestRequest = 0;

async function refresh() {
  const thisRequest = ++latestRequest;
  try {
    const invitation = await callInvitation("invitation");
    if (thisRequest !== latestRequest) return;
    clock.set(invitation);
    show(invitation);
  } catch (error) {
    if (CLOSED.includes(error.code)) showClosed(t(`closed.${error.code}`));
    else if (!shown) put(main, failure(error), actionButton("button", t("retry"), outcomeArea(), refresh));
  }
}

function showClosed(reason) {
  shown = null;
  clock.stop();
  put(main, h("h1.unseen", t("title")), empty("lock", t("closedTitle"), reason));
}

function show(invitation) {
  const { exercise, stack, todoCount, todos, testCommand, url, hintsInOrder, startedAt, minutes } = invitation;
  if (clock.isOver() && !startedAt) return showClosed(t("closed.never_started"));
  document.title = `${exercise} · ${t("title")}`;
  draw(parts.header, { exercise, stack, todoCount }, () => [
    h("p.eyebrow", t("title")),
    h("h1", exercise),
    h("p.muted", [stack, t("todoCount", { n: todoCount })].filter(Boolean).join(" · ")),
  ]);
  const project = { exercise, todos, testCommand, startedAt, minutes, isOver: clock.isOver() };
  draw(parts.project, project, () => getProject(project, refresh));
  draw(parts.connect, { url, hintsInOrder }, connectAssistant);
  handIn.update(invitation, clock.isOver());
  if (!shown) put(main, parts.header, clock.element, whatIsLogged(), parts.project, parts.connect, handIn.element);
  shown = invitation;
}

// An assistant can start the clock or hand in the work, so the page keeps looking while it is in view.
const refreshIfVisible = () => document.hidden || refresh();
setInterval(refreshIfVisible, REFRESH_MS);
addEventListener("focus", refreshIfVisible);
addEventListener("online", refreshIfVisible);
document.body.append(masthead("GTA7 City"), main);
refresh();
