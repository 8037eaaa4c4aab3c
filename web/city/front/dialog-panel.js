// The page's panel for an item or a booking: a dialog, which on a phone rises from the bottom.

import { iconButton } from "../../common/controls.js";
import { focusOn, h, newId, put } from "../../common/dom.js";
import { t } from "./strings.js";

export function createDialogPanel() {
  const heading = h("h2", { id: newId() });
  const body = h("div.panel-body");
  const close = () => element.close();
  const element = h(
    "dialog.panel",
    { "aria-labelledby": heading.id, onclose },
    h("header.panel-head", heading, iconButton("close", t("close"), { onclick: close })),
    body,
  );
  let onLeave;

  function onclose() {
    if (element.open) return;
    body.replaceChildren();
    onLeave?.();
  }

  /** Shows `content` in place of what the panel held. `onClose` runs when it is closed or replaced. */
  function open(title, content, onClose) {
    onLeave?.();
    onLeave = onClose;
    put(heading, title);
    put(body, content);
    if (!element.open) element.showModal();
    focusOn(heading);
  }

  return { element, open, close };
}
