"""An OAuth client that does each step by hand, so that a test can get any one of them wrong."""

import hashlib
from base64 import urlsafe_b64encode

import httpx

from tests.support.product import WORD

BASE = "http://127.0.0.1:8000"
RESOURCE = f"{BASE}/mcp/keeper"
CALLBACK = "https://chat.example/oauth/callback"
VERIFIER = "a-verifier-of-the-forty-three-characters-that-pkce-wants"
CHALLENGE = urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).rstrip(b"=").decode()


def outcome_of(redirect):
    return dict(httpx.URL(redirect.headers["location"]).params)


def _given(fields):
    return {name: value for name, value in fields.items() if value is not None}


class Connector:
    def __init__(self, http):
        self.http = http

    async def register(self, **changes):
        metadata = {"client_name": "Chat", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
        response = await self.http.post("/register", json=metadata | changes)
        self.registration = response.json()
        return response

    def request(self, **changes):
        return _given(
            {
                "response_type": "code",
                "client_id": self.registration["client_id"],
                "redirect_uri": self.registration["redirect_uris"][0],
                "code_challenge": CHALLENGE,
                "code_challenge_method": "S256",
                "state": "a b&c=é",
                "resource": str(self.http.base_url.join("mcp/keeper")),
            }
            | changes
        )

    async def authorize(self, **changes):
        return await self.http.get("/authorize", params=self.request(**changes))

    async def consent_url(self, **changes):
        response = await self.authorize(**changes)
        assert response.status_code == 302, response.text
        return response.headers["location"]

    async def code(self, word=WORD, **changes):
        response = await self.http.post(await self.consent_url(**changes), data={"word": word})
        assert response.status_code == 303, response.text
        return outcome_of(response)["code"]

    async def exchange(self, code, at=None, **changes):
        redirect_uri = self.registration["redirect_uris"][0]
        fields = {"code": code, "code_verifier": VERIFIER, "redirect_uri": redirect_uri}
        return await self._token(at, {"grant_type": "authorization_code"} | fields | changes)

    async def refresh(self, tokens, at=None, **changes):
        return await self._token(
            at, {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"]} | changes
        )

    async def sign_in(self, word=WORD):
        response = await self.exchange(await self.code(word))
        assert response.status_code == 200, response.text
        return response.json()

    async def call(self, token, at=None, url="/mcp/keeper"):
        """Calls a tool that only the keeper may."""
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_residents"}}
        return await (at or self.http).post(url, json=message, headers={"authorization": f"Bearer {token}"})

    async def is_keeper(self, token, at=None, url="/mcp/keeper"):
        response = await self.call(token, at, url)
        return response.status_code == 200 and not response.json()["result"].get("isError")

    async def _token(self, at, fields):
        return await (at or self.http).post(
            "/token", data=_given({"client_id": self.registration["client_id"]} | fields)
        )
