// Both official TypeScript clients against a hosted server: node clients.mjs BASE_URL MAGIC_WORD

import assert from "node:assert/strict";
import * as two from "@modelcontextprotocol/client";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [base, word] = process.argv.slice(2);
const one = { Client, StreamableHTTPClientTransport, UnauthorizedError };
const CALLBACK = "https://client.example/callback";

const CLIENTS = [
  { name: "sdk 1.x", sdk: one, era: "2025-11-25" },
  { name: "client 2.x", sdk: two, era: "2025-11-25" },
  { name: "client 2.x", sdk: two, era: "2026-07-28", options: { versionNegotiation: { mode: "auto" } } },
];

/** Keeps what a client saves, and types the word on the consent page. */
function keeper() {
  const saved = {};
  return {
    saved,
    redirectUrl: CALLBACK,
    clientMetadata: { client_name: "TypeScript client", redirect_uris: [CALLBACK] },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
    async redirectToAuthorization(url) {
      const page = await fetch(url);
      const answer = await fetch(page.url, { method: "POST", body: new URLSearchParams({ word }), redirect: "manual" });
      saved.answer = new URL(answer.headers.get("location")).searchParams;
    },
  };
}

for (const { name, sdk, era, options } of CLIENTS) {
  const transportTo = (path, authProvider) => new sdk.StreamableHTTPClientTransport(new URL(base + path), { authProvider });
  async function connect(transport) {
    const client = new sdk.Client({ name, version: "1" }, options);
    await client.connect(transport);
    assert.equal(transport.protocolVersion, era);
    return client;
  }
  const listResidents = (client) => client.callTool({ name: "list_residents", arguments: {} });

  const visitor = await connect(transportTo("/mcp"));
  const { tools } = await visitor.listTools();
  const answer = await visitor.callTool({ name: "orchestrate", arguments: { request: "Dinner for 4, then a show" } });
  assert.ok(answer.structuredContent.combinations.length > 0);
  assert.equal((await listResidents(visitor)).structuredContent.error.code, "magic_word_missing");
  for (const { uri } of (await visitor.listResources()).resources) {
    assert.ok((await visitor.readResource({ uri })).contents[0].text);
  }
  for (const prompt of (await visitor.listPrompts()).prompts) {
    assert.ok((await visitor.getPrompt({ name: prompt.name })).messages[0].content.text);
  }
  await visitor.close();

  const provider = keeper();
  const refused = transportTo("/mcp/keeper", provider);
  await assert.rejects(connect(refused), sdk.UnauthorizedError);
  await refused.finishAuth(provider.saved.answer.get("code"), provider.saved.answer.get("iss"));
  provider.saved.tokens.access_token = "expired"; // The client has to refresh before it gets in.
  const signedIn = await connect(transportTo("/mcp/keeper", provider));
  assert.ok(!(await listResidents(signedIn)).isError);
  await signedIn.close();

  console.log(`  ok: ${name} on ${era}: ${tools.length} tools, an answer, a refusal, resources, prompts, sign-in, refresh`);
}
