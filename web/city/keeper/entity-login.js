// Signs the city in to an entity that is behind OAuth, and out again.

import { actionButton, copyable, field, form, optionalField } from "../../common/controls.js";
import { h, put } from "../../common/dom.js";
import { badge, failure, notice, outcomeArea, serverText } from "../../common/states.js";
import { renderLink } from "../errand/items.js";
import { renderFacts, splitList } from "../format.js";
import { t } from "./strings.js";

const POLL_MS = 2000;
const TONES = { connected: "good", expired: "warn" };

/** `onDone(message)` runs once the city is signed in or out. */
export async function renderEntityLogin({ id, name }, call, onDone) {
  const readLogin = () => call("entity_login_status", { id });
  const login = await readLogin();
  const outcome = outcomeArea();

  async function disconnect() {
    await call("disconnect_entity", { id });
    onDone(t("disconnected", { name }));
  }

  /** The keeper signs in on another tab, so this one keeps asking for as long as it shows the link. */
  async function pollWhileShown(link) {
    if (!link.isConnected) return;
    const latest = await readLogin().catch(() => null);
    if (latest?.status === "connected") onDone(t("connected", { name }));
    else setTimeout(pollWhileShown, POLL_MS, link);
  }

  function onStarted({ status, url, issuer }, place) {
    if (status === "connected") return onDone(t("connected", { name }));
    const link = notice(
      "plain",
      h("p", t("signInThere")),
      renderLink("a.button.primary", url, t("signInAt", { issuer })),
    );
    put(place, link);
    setTimeout(pollWhileShown, POLL_MS, link);
  }

  return h(
    "div.stack.entity-login",
    h("p", badge(TONES[login.status] ?? "plain", t(`login.${login.status}`))),
    renderFacts([
      [t("issuer"), login.issuer],
      [t("scopes"), login.scopes?.join(", ")],
    ]),
    serverText(login.problem),
    login.status !== "connected" && renderConnectForm((values) => call("connect_entity", { id, ...values }), onStarted),
    login.status !== "not_connected" && actionButton("button.small.danger", t("disconnect"), outcome, disconnect),
    outcome,
  );
}

function renderConnectForm(connect, onStarted) {
  const clientId = h("input", { autocomplete: "off", spellcheck: "false" });
  const clientSecret = h("input", { type: "password", autocomplete: "new-password" });
  const scopes = h("input", { autocapitalize: "off", spellcheck: "false" });
  const grant = h(
    "select",
    ["authorization_code", "client_credentials"].map((value) => h("option", { value }, t(`grant.${value}`))),
  );
  const ownApp = h(
    "details.fold",
    h("summary", h("span", t("ownApp"))),
    h(
      "div.stack",
      h("div.pair", optionalField(t("clientId"), clientId), optionalField(t("clientSecret"), clientSecret)),
      h("div.pair", field(t("grant"), grant), optionalField(t("scopes"), scopes)),
    ),
  );

  async function submit(outcome) {
    const values = { grant: grant.value, clientId: clientId.value, clientSecret: clientSecret.value };
    try {
      onStarted(await connect({ ...values, scopes: splitList(scopes.value) }), outcome);
    } catch (error) {
      if (error.code !== "client_required") throw error;
      const { redirectUri } = error.details;
      ownApp.open = true;
      put(outcome, failure(error, redirectUri && [h("p", t("redirectUriHelp")), copyable(redirectUri)]));
    }
  }

  return form("form.stack", [h("p.muted.small", t("loginHelp")), ownApp, h("button.primary", t("connect"))], submit);
}
