// The divider between the conversation and Study: drag it, use the arrow keys, or double-click to reset it.

import { h } from "../common/dom.js";
import { readStored, writeStored } from "../common/storage.js";
import { t } from "./strings.js";

// The conversation's share of the width, in percent.
const [MIN, USUAL, MAX, STEP] = [25, 48, 70, 2];

export function divider(container) {
  let share;
  const element = h("div.divider", {
    role: "separator",
    tabindex: 0,
    title: t("dividerHelp"),
    "aria-label": t("divider"),
    "aria-orientation": "vertical",
    "aria-valuemin": MIN,
    "aria-valuemax": MAX,
    onpointerdown: ({ pointerId }) => element.setPointerCapture(pointerId),
    onpointermove: drag,
    ondblclick: () => move(USUAL),
    onkeydown,
  });

  function move(wanted) {
    share = Math.min(MAX, Math.max(MIN, wanted));
    container.style.setProperty("--share", `${share}%`);
    element.ariaValueNow = Math.round(share);
    writeStored("divider", share);
  }

  function drag({ pointerId, clientX }) {
    if (!element.hasPointerCapture(pointerId)) return;
    const { left, width } = container.getBoundingClientRect();
    move(((clientX - left) / width) * 100);
  }

  function onkeydown(event) {
    const wanted = { ArrowLeft: share - STEP, ArrowRight: share + STEP, Home: MIN, End: MAX, Enter: USUAL }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    move(wanted);
  }

  move(Number(readStored("divider")) || USUAL);
  return element;
}
