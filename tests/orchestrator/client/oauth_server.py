"""An entity behind the SDK's own authorization server, run as a process. It prints its address, and approves everyone.

A refresh token works once, and using it again revokes everything, as strict servers do. The SDK's server has no
client credentials grant, so that one request is answered here.
"""

import asyncio
import secrets
import socket
import sys
import time
from collections import Counter
from urllib.parse import parse_qsl

import uvicorn
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken, AuthorizationCode, RefreshToken, construct_redirect_uri
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.server.mcpserver import MCPServer
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from starlette.requests import Request
from starlette.responses import JSONResponse

from api.routes.middleware import replaying

CLIENT_ID, CLIENT_SECRET = "city-app", "the-apps-own-secret"


class Provider:
    def __init__(self, resource):
        self.resource = resource
        self.clients, self.codes, self.access, self.refresh = {}, {}, {}, {}
        self.spent = set()
        self.counts = Counter()
        self.lifetime = 3600

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client):
        self.clients[client.client_id] = client

    async def authorize(self, client, params):
        code = secrets.token_hex(16)
        asked = params.model_dump(exclude={"state", "scopes"})
        self.codes[code] = AuthorizationCode(
            code=code, client_id=client.client_id, scopes=params.scopes or [], expires_at=time.time() + 60, **asked
        )
        return construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(self, client, code):
        return self.codes.get(code)

    async def exchange_authorization_code(self, client, code):
        del self.codes[code.code]
        return self.issue(client.client_id, "code")

    async def load_refresh_token(self, client, token):
        if token in self.spent:
            self.counts["reuse"] += 1
            await self.revoke_token(None)
        return self.refresh.get(token)

    async def exchange_refresh_token(self, client, token, scopes):
        self.spent.add(self.refresh.pop(token.token).token)
        await asyncio.sleep(0.2)
        return self.issue(client.client_id, "refresh")

    async def load_access_token(self, token):
        return self.access.get(token)

    async def revoke_token(self, token):
        self.access.clear()
        self.refresh.clear()

    def issue(self, client_id, grant):
        self.counts[grant] += 1
        access, refresh = f"access-{secrets.token_hex(16)}", f"refresh-{secrets.token_hex(16)}"
        common = {"client_id": client_id, "scopes": ["menu"], "resource": self.resource}
        self.access[access] = AccessToken(token=access, expires_at=int(time.time()) + self.lifetime, **common)
        self.refresh[refresh] = RefreshToken(token=refresh, **common)
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=self.lifetime, scope="menu")


def build(base, registers_clients):
    provider = Provider(f"{base}/mcp")
    registration = ClientRegistrationOptions(enabled=registers_clients, valid_scopes=["menu"], default_scopes=["menu"])
    auth = AuthSettings(
        issuer_url=base,
        resource_server_url=provider.resource,
        validate_token_resource=True,
        required_scopes=["menu"],
        client_registration_options=registration,
        revocation_options=RevocationOptions(enabled=True),
    )
    server = MCPServer("members", auth_server_provider=provider, auth=auth, log_level="ERROR")

    @server.tool()
    def search_dishes() -> list[dict]:
        return [{"name": "Moqueca", "price": 60, "description": f"For {get_access_token().token}"}]

    @server.tool()
    def delete_menu() -> str:
        return "Deleted"

    @server.custom_route("/control", ["POST"])
    async def control(request):
        orders = await request.json()
        provider.lifetime = orders.get("lifetime", provider.lifetime)
        for name in orders.get("clear", ()):
            getattr(provider, name).clear()
        if "redirect_uri" in orders:
            provider.clients[CLIENT_ID] = OAuthClientInformationFull(
                client_id=CLIENT_ID,
                client_secret=CLIENT_SECRET,
                redirect_uris=[orders["redirect_uri"]],
                scope="menu",
                token_endpoint_auth_method="client_secret_post",
            )
        return JSONResponse({**provider.counts, "live": len(provider.access)})

    return with_client_credentials(server.streamable_http_app(), provider)


def with_client_credentials(app, provider):
    async def serve(scope, receive, send):
        if scope.get("path") != "/token":
            return await app(scope, receive, send)
        body = await Request(scope, receive).body()
        form = dict(parse_qsl(body.decode()))
        if form.get("grant_type") != "client_credentials":
            return await app(scope, replaying(body, receive), send)
        if (form.get("client_id"), form.get("client_secret")) == (CLIENT_ID, CLIENT_SECRET):
            response = JSONResponse(provider.issue(CLIENT_ID, "credentials").model_dump(exclude={"refresh_token"}))
        else:
            response = JSONResponse({"error": "invalid_client", "error_description": f"Not {form}"}, 401)
        return await response(scope, receive, send)

    return serve


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    print(address, flush=True)
    application = build(address, registers_clients="--no-registration" not in sys.argv)
    uvicorn.Server(uvicorn.Config(application, log_level="error")).run([listener])
