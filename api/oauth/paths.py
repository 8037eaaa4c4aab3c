"""Names the addresses of sign-in.

`/mcp/keeper` is both the resource and the issuer, which keeps both metadata documents off the bare well-known paths:
Claude asks for sign-in on every endpoint of a host that publishes one there, and `/mcp` must stay open.
The OAuth endpoints have the names that a client guesses when its discovery fails.
"""

KEEPER = "/mcp/keeper"
RESOURCE_METADATA = f"/.well-known/oauth-protected-resource{KEEPER}"
SERVER_METADATA = f"/.well-known/oauth-authorization-server{KEEPER}"
SERVER_METADATA_UNDER_ISSUER = f"{KEEPER}/.well-known/openid-configuration"
SIGNING_KEYS = f"{KEEPER}/.well-known/jwks.json"
REGISTER = "/register"
AUTHORIZE = "/authorize"
CONSENT = "/consent"
TOKEN = "/token"
