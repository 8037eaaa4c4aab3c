// How to bring a tutor to the panel.

import { copyable } from "../common/controls.js";
import { h } from "../common/dom.js";
import { siteUrl } from "../common/http.js";
import { isOwnMachine } from "./library.js";
import { t } from "./strings.js";

/** `request` is what to say to the tutor once it is connected. */
export function howToConnect(request) {
  const connect = isOwnMachine
    ? [h("p", t("connectLocal")), copyable("gta7 setup claude"), copyable("gta7 setup codex")]
    : [h("p", t("connectHosted")), copyable(siteUrl("/mcp/lessons"))];
  return h("div.stack.tight.connect", connect, h("p", t("thenSay")), copyable(request));
}

export const howToTurnOnChat = ({ needsMagicWord }) =>
  h("p.muted.small", t(needsMagicWord ? "chatNeedsWord" : "chatOff"));
