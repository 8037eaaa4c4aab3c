"""One secret yields one key a purpose, so that no key ever does two jobs."""

import hmac

_SALT = b"gta7-city"


def derive(secret: str, purpose: str) -> bytes:
    """32 bytes of HKDF-SHA256 (RFC 5869). One block is two HMACs, which spares a cold start `cryptography`."""
    extracted = hmac.digest(_SALT, secret.encode(errors="surrogateescape"), "sha256")
    return hmac.digest(extracted, purpose.encode() + b"\x01", "sha256")
