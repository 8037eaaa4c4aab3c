// The app's panel for an item or a booking. It takes the answer's place, because the frame is as tall as its content.

import { focusOn, h, put } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { t } from "./strings.js";

/** `covered` is hidden while the panel is open. */
export function createInlinePanel(covered) {
  const heading = h("h2");
  const body = h("div.panel-body");
  const back = h("button.quiet", { type: "button", onclick: close }, icon("back"), t("back"));
  const onkeydown = ({ key }) => key === "Escape" && close();
  const element = h("section.panel", { hidden: true, onkeydown }, h("header.panel-head", heading, back), body);
  let onLeave, opener;

  function open(title, content, onClose) {
    const hasFocus = document.hasFocus();
    if (element.hidden) opener = document.activeElement;
    onLeave?.();
    onLeave = onClose;
    put(heading, title);
    put(body, content);
    covered.hidden = true;
    element.hidden = false;
    // A view that is drawn again with an old chat must not take the focus from the chat's own box.
    if (hasFocus) focusOn(heading);
  }

  function close() {
    body.replaceChildren();
    element.hidden = true;
    covered.hidden = false;
    opener?.focus();
    onLeave?.();
    onLeave = null;
  }

  return { element, open, close };
}
