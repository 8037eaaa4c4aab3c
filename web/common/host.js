// Connects an MCP App to the chat that shows it, with JSON-RPC over postMessage as the extension defines it.

import { h } from "./dom.js";
import { RequestError } from "./http.js";
import { chooseLanguage } from "./i18n.js";

const PROTOCOL_VERSION = "2026-01-26";
const TIMEOUT_MS = 120_000;
const METHOD_NOT_FOUND = -32601;
const SUPPORTED_REQUESTS = ["ping", "ui/resource-teardown"];
const CONTEXT_CHANGED = "ui/notifications/host-context-changed";

const pending = new Map();
let lastId = 0;

const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

/** Sends a request to the host and resolves to its result. */
export function requestHost(method, params) {
  const id = ++lastId;
  let timer;
  return new Promise((resolve, reject) => {
    pending.set(id, ({ result, error }) =>
      error ? reject(new RequestError({ code: "unavailable", message: error.message })) : resolve(result),
    );
    timer = setTimeout(reject, TIMEOUT_MS, new RequestError({ code: "offline" }));
    post({ id, method, params });
  }).finally(() => {
    pending.delete(id);
    clearTimeout(timer);
  });
}

/** Returns a tool result's structured content, or throws its refusal. */
export function readToolResult({ isError, structuredContent, content }) {
  if (!isError && structuredContent) return structuredContent;
  const error = structuredContent?.error ?? { code: "unavailable", message: content?.[0]?.text };
  throw new RequestError({ ...structuredContent, ...error });
}

export async function callTool(name, values) {
  return readToolResult(await requestHost("tools/call", { name, arguments: values }));
}

/**
 * Introduces the app to its host, and from then on follows the host's theme and language and reports `root`'s height.
 * `listeners` maps a method of the host to a function of its parameters.
 * Resolves to the host's `{ hostContext, hostCapabilities }` before any tool input or result arrives.
 */
export async function connectToHost(name, root, listeners) {
  function dispatch(method, params) {
    if (method === CONTEXT_CHANGED) applyContext(params);
    listeners[method]?.(params);
  }

  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params } = data;
    if (!method) return pending.get(id)?.(data);
    dispatch(method, params);
    if (id === undefined) return;
    if (SUPPORTED_REQUESTS.includes(method)) post({ id, result: {} });
    else post({ id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } });
  });
  document.addEventListener("click", openLinkInHost);

  const { hostContext = {}, hostCapabilities = {} } = await requestHost("ui/initialize", {
    appInfo: { name, version: "1" },
    appCapabilities: {},
    protocolVersion: PROTOCOL_VERSION,
  });
  dispatch(CONTEXT_CHANGED, hostContext);
  post({ method: "ui/notifications/initialized", params: {} });
  new ResizeObserver(() => {
    const height = Math.ceil(root.getBoundingClientRect().height);
    post({ method: "ui/notifications/size-changed", params: { height } });
  }).observe(root);
  return { hostContext, hostCapabilities };
}

function applyContext({ theme, locale }) {
  if (theme) document.documentElement.dataset.theme = theme;
  if (locale) chooseLanguage(locale);
}

/** The sandbox cannot open a window, so the host is asked to. If it will not, the address is shown as text. */
function openLinkInHost(event) {
  const link = event.target.closest("a[href]");
  if (!link) return;
  event.preventDefault();
  const showAddress = () => link.replaceWith(h("code", link.href));
  requestHost("ui/open-link", { url: link.href }).then(({ isError }) => isError && showAddress(), showAddress);
}
