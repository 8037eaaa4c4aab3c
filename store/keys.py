"""Derives one key for each purpose from the one secret, so that no key ever does two jobs."""

import hmac

_SALT = b"gta7-city"


def derive(secret: str, purpose: str) -> bytes:
    """Returns 32 bytes of HKDF-SHA256 (RFC 5869). That is two HMACs, so a cold start need not load `cryptography`."""
    extracted = hmac.digest(_SALT, secret.encode(errors="surrogateescape"), "sha256")
    return hmac.digest(extracted, purpose.encode() + b"\x01", "sha256")
