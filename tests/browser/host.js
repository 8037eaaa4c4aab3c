// A chat host for the tests, on the official AppBridge. `callTool` is supplied by the test.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

window.showApp = async ({ input = {}, result, hostContext, refuseMessages }) => {
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style.cssText = "width: 100%; border: 0";
  document.body.append(frame);

  const record = (kind, text) =>
    document.body.append(Object.assign(document.createElement("p"), { className: kind, textContent: text }));
  const capabilities = {
    serverTools: {},
    openLinks: {},
    message: { text: {} },
    updateModelContext: { text: {} },
    viewState: { maxBytes: 16_384 },
  };
  const bridge = new AppBridge(null, { name: "test host", version: "1" }, capabilities, { hostContext });
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onopenlink = async ({ url }) => (record("link", url), {});
  bridge.onmessage = async ({ content }) =>
    refuseMessages ? { isError: true } : (record("turn", content[0].text), {});
  bridge.onupdatemodelcontext = async ({ content }) => ((window.modelContext = content[0].text), {});
  bridge.onsetviewstate = async ({ state }) => ((window.viewState = state), {});
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = "/view";
};
