// The cards that lead on from the front page: the connector, the lessons and joining.

import { copyable } from "../../common/controls.js";
import { h } from "../../common/dom.js";
import { siteUrl } from "../../common/http.js";
import { icon } from "../../common/icons.js";
import { t } from "./strings.js";

export function renderLinkCards() {
  const linkCard = (name, iconName, href) =>
    h(
      "article.card.stack.tight.link-card",
      icon(iconName),
      h("h3", t(`${name}.title`)),
      h("p.muted", t(`${name}.text`)),
      h("a.button", { href }, t(`${name}.go`), icon("arrow")),
    );
  return h(
    "section.wrap.link-cards",
    h(
      "article.card.stack.connector",
      h("div.stack.tight", h("h2", t("connector.title")), h("p", t("connector.text"))),
      copyable(siteUrl("/mcp/visitor")),
    ),
    linkCard("lessons", "book", siteUrl("/lesson")),
    linkCard("author", "shop", "#join"),
  );
}
