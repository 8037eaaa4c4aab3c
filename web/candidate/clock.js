// Shows the time left. It counts from the server's time, because the browser's clock may be wrong.

import { draw, h, put } from "../common/dom.js";
import { fromNow } from "../common/i18n.js";
import { icon } from "../common/icons.js";
import { formatClock, formatTime } from "../interview/page.js";
import { t } from "./strings.js";

const TICK_MS = 500;
const LAST_MINUTES_MS = 5 * 60_000;
const DAY_MS = 86_400_000;

/** `onOver` is called when the time runs out while the page is open. */
export function createClock(onOver) {
  const headline = h("strong.headline", { role: "timer" });
  const detail = h("p.small");
  const element = h("section.notice.clock", icon("clock"), h("div.stack.tight", headline, detail));
  let invitation = null;
  let serverAheadMs = 0;
  let wasOver = false;

  const leftMs = () => Date.parse(invitation.deadline) - Date.now() - serverAheadMs;
  const isOver = () => leftMs() <= 0;

  function describe() {
    const deadline = formatTime(invitation.deadline, { timeZoneName: "short" });
    if (isOver()) return [t("timeIsUp"), t(invitation.submission ? "endedHandedIn" : "ended", { deadline })];
    if (invitation.minutes && !invitation.startedAt) {
      const minutes = Math.round(Math.min(invitation.minutes, leftMs() / 60_000) * 10) / 10;
      return [t("notStarted", { n: minutes }), t("startsWhen", { deadline })];
    }
    const ends = t("handInBy", { deadline });
    if (leftMs() > DAY_MS) return [t("closes", { when: fromNow(Date.now() + leftMs()) }), ends];
    return [t("timeLeft", { time: formatClock(leftMs()) }), ends];
  }

  function tick() {
    if (!invitation) return;
    const [big, small] = describe();
    put(headline, big);
    draw(detail, small, () => small);
    element.classList.toggle("good", leftMs() > LAST_MINUTES_MS);
    element.classList.toggle("warn", leftMs() <= LAST_MINUTES_MS);
    const justEnded = isOver() && !wasOver;
    wasOver = isOver();
    if (justEnded) onOver();
  }

  function set(latest) {
    invitation = latest;
    serverAheadMs = Date.parse(latest.now) - Date.now();
    wasOver = isOver();
    tick();
  }

  setInterval(tick, TICK_MS);
  return { element, set, isOver, stop: () => (invitation = null) };
}
