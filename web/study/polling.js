// Keeps a lesson's view fresh: quickly while things happen, slowly when idle, and not at all while hidden.

const PACE = [
  { idleMs: 10_000, everyMs: 1000 },
  { idleMs: 60_000, everyMs: 2500 },
  { idleMs: 300_000, everyMs: 6000 },
  { idleMs: Infinity, everyMs: 20_000 },
];
const AFTER_FAILURE_MS = 5000;

/**
 * `onView` gets every view, changed or not. `onTrouble` gets an error, then null once it is over.
 * After `sleepAfterMs` with no change and no touch, polling rests until the next touch.
 */
export function follow(fetchView, { onView, onTrouble, signal, sleepAfterMs = Infinity }) {
  let timer,
    asked = 0,
    answered = 0,
    cursor = -1;
  let activeAt = Date.now();

  async function refresh() {
    clearTimeout(timer);
    const turn = ++asked;
    let view,
      trouble = null;
    try {
      view = await fetchView();
    } catch (error) {
      trouble = error;
    }
    if (signal?.aborted || turn < answered) return;
    answered = turn;
    if (turn === asked && trouble?.code !== "not_found")
      schedule(view?.cursor > cursor || view?.agent?.session?.active, trouble);
    onTrouble(trouble);
    // Another instance of the server may still hold an older copy.
    if (view && view.cursor >= cursor) {
      cursor = view.cursor;
      onView(view);
    }
  }

  function schedule(lively, trouble) {
    if (lively) activeAt = Date.now();
    const idleMs = Date.now() - activeAt;
    if (document.hidden || idleMs > sleepAfterMs) return;
    const { everyMs } = PACE.find((step) => idleMs < step.idleMs);
    timer = setTimeout(refresh, Math.max(everyMs, trouble ? AFTER_FAILURE_MS : 0));
  }

  /** Looks now, and expects more soon. */
  function hurry() {
    activeAt = Date.now();
    return refresh();
  }

  const wake = () => Date.now() - activeAt > PACE[1].idleMs && hurry();
  document.addEventListener("visibilitychange", () => (document.hidden ? clearTimeout(timer) : hurry()), { signal });
  for (const type of ["online", "focus"]) addEventListener(type, hurry, { signal });
  addEventListener("pointerdown", wake, { signal });
  signal?.addEventListener("abort", () => clearTimeout(timer));
  refresh();
  return hurry;
}
