// The ways on from the front page: the connector, the lessons and joining.

import { copyable } from "../common/controls.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { t } from "./strings.js";

export function doors() {
  const door = (name, iconName, href) =>
    h(
      "article.card.stack.tight.door",
      icon(iconName),
      h("h3", t(`${name}.title`)),
      h("p.muted", t(`${name}.text`)),
      h("a.button", { href }, t(`${name}.go`), icon("arrow")),
    );
  return h(
    "section.wrap.doors",
    h(
      "article.card.stack.connector",
      h("div.stack.tight", h("h2", t("connector.title")), h("p", t("connector.text"))),
      copyable(`${location.origin}/mcp/city`),
    ),
    door("lessons", "book", "/lesson"),
    door("author", "shop", "#join"),
  );
}
