// The middle surface. Messages go to the built-in tutor where there is one, and otherwise wait for the MCP tutor.

import { draw, h } from "../shared/dom.js";
import { empty } from "../shared/states.js";
import { createComposer } from "./composer.js";
import { howToConnect, howToTurnOnChat } from "./connect.js";
import { t } from "./strings.js";
import { createTranscript } from "./transcript.js";
import { createTurns } from "./turns.js";

export function createConversation({ key, title, demo }, { transport, refresh, showInStudy, notebook }) {
  const aside = h("div.aside");
  const transcript = createTranscript(showInStudy, aside);
  const turns = createTurns(transport, refresh);
  let builtIn = false;
  const composer = createComposer(key, (body) => (builtIn ? turns.say(body) : transport.message(body).finally(refresh)));
  const foot = demo ? h("p.muted.small", t("demoHasNoTutor"), " ", h("a", { href: "#" }, t("startOwn"))) : [turns.element, composer.element];
  const element = h("section.conversation", { "aria-label": t("conversation") }, transcript.element, h("div.foot", foot));

  function noTutorHere(agent, untouched) {
    const request = notebook ? t("continueWithCode", { title, notebook }) : t("continue", { title });
    const how = [howToConnect(request), howToTurnOnChat(agent)];
    if (untouched) return [empty("chat", t("noTutor"), t("noTutorText")), h("div.card.stack", how)];
    return h("details.muted.small", h("summary", t("messagesWait")), h("div.card.stack", how));
  }

  function update(view) {
    builtIn = view.agent.enabled;
    const untouched = !view.plan && view.blocks.every(({ role }) => role === "learner");
    draw(aside, [builtIn, untouched], () => !builtIn && !demo && noTutorHere(view.agent, untouched));
    for (const part of [turns, composer, transcript]) part.update(view);
  }

  return { element, update, oweTurn: turns.owe };
}
