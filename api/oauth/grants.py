"""Records how far each grant has got, so that a code or a refresh token works once. Sign-in stores nothing else.

A grant is one yes from the keeper. Its code is turn 0, and every exchange hands out the refresh token of the next turn.
A refresh token that comes back within a minute is a client's retry, and is honoured again. One that comes back later is
refused, but its grant goes on: a client's second window may hold an old token. A code that comes back later was copied,
and ends its grant. Only a caller who holds a signed ticket gets this far, so these writes count as the keeper's.
"""

import secrets
import time
from typing import Literal

from pydantic import BaseModel, ValidationError

from api.errors import ApiError
from api.oauth.tickets import MINUTE, REFRESH_SECONDS
from store.documents import Documents, Json

DOCUMENT = "signin/grants"
RETRY_SECONDS = MINUTE
_KEPT_SECONDS = REFRESH_SECONDS + 2 * RETRY_SECONDS


class _Grant(BaseModel):
    turn: int
    """The turn that may be used next."""
    used: int
    exchange: str
    """Tells our own write from another instance's, when a change is applied again."""
    ended: bool = False


class _Ledger(BaseModel):
    format: Literal[1] = 1
    grants: dict[str, _Grant] = {}


class Grants:
    def __init__(self, private: Documents) -> None:
        self._private = private

    async def prepare_store(self) -> None:
        """Creates the ledger, and on GitHub its branch, while the keeper's browser waits.

        A connector allows the exchange only a few seconds, and would not show why it failed.
        """
        stored = (await self._private.read(DOCUMENT, priority=True)).value
        self._load(stored)
        if stored is None:
            await self._private.change(
                DOCUMENT, lambda found: (found or _Ledger().model_dump(), None), message="Start sign-ins", priority=True
            )

    async def use(self, grant_id: str, turn: int) -> bool:
        """Says whether the ticket of this turn may be exchanged, and if so records that it was."""
        used = _Grant(turn=turn + 1, used=int(time.time()), exchange=secrets.token_hex(8))

        def apply(stored: Json) -> tuple[Json, bool]:
            grants = {id_: grant for id_, grant in self._load(stored).items() if used.used - grant.used < _KEPT_SECONDS}
            allowed = _advance(grants, grant_id, used)
            return _Ledger(grants=grants).model_dump(), allowed

        return await self._private.change(DOCUMENT, apply, message="Record a sign-in", priority=True)

    def _load(self, stored: Json) -> dict[str, _Grant]:
        try:
            return {} if stored is None else _Ledger.model_validate(stored).grants
        except ValidationError:
            raise ApiError(
                "damaged",
                f"{self._private.label(DOCUMENT)} is damaged, or was written by a newer gta7-city. "
                "Upgrade, or delete it and change the magic word.",
            ) from None


def _advance(grants: dict[str, _Grant], grant_id: str, used: _Grant) -> bool:
    grant = grants.get(grant_id)
    if grant and grant.ended:
        return False
    # A ticket that is ahead of what we read shows that the read lags, and the write will find that out.
    if grant is None or grant.turn < used.turn:
        grants[grant_id] = used
        return True
    is_code = used.turn == 1
    if grant.turn == used.turn and used.used - grant.used <= RETRY_SECONDS:
        return not is_code or grant.exchange == used.exchange
    grant.ended = is_code
    return False
