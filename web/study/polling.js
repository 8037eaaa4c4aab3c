// Keeps a lesson's view fresh: quickly while things happen, slowly when idle, and not at all while hidden.

const PACE = [
  { idleMs: 10_000, everyMs: 1000 },
  { idleMs: 60_000, everyMs: 2500 },
  { idleMs: 300_000, everyMs: 6000 },
  { idleMs: Infinity, everyMs: 20_000 },
];
const AFTER_FAILURE_MS = 5000;
const AFTER_RATE_LIMIT_MS = 30_000;

/**
 * `onView` gets every view, changed or not. `onError` gets an error, then null once it is over.
 * After `sleepAfterMs` with no change and no touch, polling rests until the next touch.
 * Returns a function that polls at once.
 */
export function startPolling(fetchView, { onView, onError, signal, sleepAfterMs = Infinity }) {
  let timer;
  let lastAsked = 0;
  let lastAnswered = 0;
  let cursor = -1;
  let minPauseMs = 0;
  let activeAt = Date.now();

  async function refresh() {
    clearTimeout(timer);
    const number = ++lastAsked;
    let view;
    let error = null;
    try {
      view = await fetchView();
      minPauseMs = view.minPollSeconds * 1000;
    } catch (thrown) {
      error = thrown;
    }
    if (signal.aborted || number < lastAnswered) return;
    lastAnswered = number;
    if (view?.cursor > cursor || view?.agent.session.active) activeAt = Date.now();
    if (number === lastAsked && error?.code !== "not_found") schedule(error);
    onError(error);
    // Another instance of the server may still hold an older copy.
    if (view && view.cursor >= cursor) {
      cursor = view.cursor;
      onView(view);
    }
  }

  function schedule(error) {
    const idleMs = Date.now() - activeAt;
    if (document.hidden || idleMs > sleepAfterMs) return;
    const { everyMs } = PACE.find((step) => idleMs < step.idleMs);
    const afterErrorMs = error?.code === "rate_limited" ? AFTER_RATE_LIMIT_MS : AFTER_FAILURE_MS;
    timer = setTimeout(refresh, Math.max(everyMs, minPauseMs, error ? afterErrorMs : 0));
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
  signal.addEventListener("abort", () => clearTimeout(timer));
  refresh();
  return hurry;
}
