// The built-in tutor's turns: asking for one, showing its phase, cancelling it and trying it again.
// The server runs a turn only within a request, so the panel asks for each one. Opening a lesson never does.

import { actionButton } from "../common/controls.js";
import { draw, h, put } from "../common/dom.js";
import { failure, notice, outcomeArea, waiting } from "../common/states.js";
import { t } from "./strings.js";

const FIRST_LOOK_MS = 250;

export function createTurns(transport, refresh) {
  const status = h("div", { "aria-live": "polite" });
  const clock = h("span.muted.small", { "aria-hidden": true });
  const outcome = outcomeArea();
  const cancel = actionButton("button.quiet.small", t("cancel"), outcome, () => transport.cancel().finally(refresh));
  const running = h("div.row", clock, cancel);
  let agent = null;
  let asking = false;
  let owed = false;
  let refused = null;

  async function ask(turn) {
    [asking, owed, refused] = [true, false, null];
    put(outcome);
    render();
    setTimeout(refresh, FIRST_LOOK_MS);
    try {
      await transport.chat(turn);
    } catch (error) {
      // A message that was not saved is the composer's to report: it still holds the text.
      if (turn.body && !error.details?.saved) throw error;
      refused = error;
    } finally {
      await refresh();
      asking = false;
      settle();
    }
  }

  function settle() {
    if (owed && agent.enabled && !asking && !agent.session.active) {
      owed = false;
      if (agent.session.waiting) ask({ retry: true });
    }
    render();
  }

  function render() {
    const { phase, active, lastError, startedAt, waiting: unanswered } = agent.session;
    const again = (label) => h("button", { type: "button", onclick: () => ask({ retry: true }) }, t(label));
    const error = refused ?? (phase === "failed" && { code: "agent_failed", message: lastError });
    running.hidden = !active;
    if (active) put(clock, t("seconds", { n: Math.max(0, Math.round((Date.now() - new Date(startedAt)) / 1000)) }));
    draw(status, [phase, active, asking, unanswered, error.code, error.message], () => {
      if (active || asking) return waiting(t(`phase.${active ? phase : "connecting"}`));
      if (!agent.enabled || !unanswered) return null;
      if (error) return failure(error, h("p", t("nothingLost")), again("retry"));
      return notice(
        "plain",
        h("p", t(phase === "cancelled" ? "cancelled" : "tutorOwes")),
        again(phase === "cancelled" ? "retry" : "askTutor"),
      );
    });
  }

  return {
    element: h("div.stack.tight", h("div.turn", status, running), outcome),
    say: (body) => ask({ body }),
    /** Asks for a turn as soon as the tutor is free. */
    owe() {
      owed = true;
      settle();
    },
    update(view) {
      agent = view.agent;
      settle();
    },
  };
}
