"""Stores documents as rows of one table, which is created when it is missing.

Each operation is one statement, never prepared and with no session state, so a transaction pooler is safe. A version
is a hash of the content, so an edit made in SQL counts like any other write. The blocking driver runs in threads that
each keep a connection: that outlives any event loop, and works on Windows' default one.
"""

import asyncio
import hashlib
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from store.backends.base import Backend, Commit, Kind, Stored
from store.errors import Conflict, Outage, StoreError

if TYPE_CHECKING:
    import psycopg

Rows: TypeAlias = list[tuple[Any, ...]]

_CONNECTIONS = 4
_PATIENCE = {"connect_timeout": "5", "tcp_user_timeout": "8000", "keepalives_idle": "30"}
# A failed login has no SQLSTATE in libpq, only text.
_BAD_LOGIN = ("authentication failed", "no password supplied", "does not exist", "no such", "no pg_hba.conf entry")
_VERSION = "encode(sha256(convert_to(content, 'UTF8')), 'hex')"
_ROW = "scope = %(scope)s AND name = %(name)s"

# Row security with no policy leaves the table to its owner; hosts such as Supabase otherwise publish it over HTTP.
_CREATE = """
DO $$ BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('gta7_documents'));
    CREATE TABLE gta7_documents (
        scope text NOT NULL,
        name text NOT NULL,
        content text NOT NULL,
        updated_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (scope, name)
    );
    ALTER TABLE gta7_documents ENABLE ROW LEVEL SECURITY;
EXCEPTION WHEN duplicate_table THEN NULL;
END $$
"""
_READ = f"""
SELECT version, CASE WHEN version <> %(version)s THEN content END
FROM (SELECT {_VERSION} AS version, content FROM gta7_documents WHERE {_ROW} OFFSET 0) AS document
"""
_INSERT = """
INSERT INTO gta7_documents (scope, name, content) VALUES (%(scope)s, %(name)s, %(content)s)
ON CONFLICT DO NOTHING RETURNING 1
"""
_UPDATE = f"""
UPDATE gta7_documents SET content = %(content)s, updated_at = now()
WHERE {_ROW} AND {_VERSION} = %(version)s RETURNING 1
"""
_DELETE = f"DELETE FROM gta7_documents WHERE {_ROW} AND {_VERSION} = %(version)s RETURNING 1"
# Row security would show any other role an empty table, which must not pass for an empty store.
_HIDDEN = "SELECT row_security_active(to_regclass('gta7_documents'))"
_NAMES = "SELECT name FROM gta7_documents WHERE scope = %(scope)s AND starts_with(name, %(prefix)s)"


class Postgres(Backend):
    kind: Kind = "postgres"

    def __init__(self, url: str, scope: Literal["public", "private"]) -> None:
        self._url, self._scope = url, scope
        self._threads = ThreadPoolExecutor(_CONNECTIONS, "postgres")
        self._sessions = threading.local()

    def label(self, name: str) -> str:
        kind, slash, _ = name.partition("/")
        return f"a row of {kind} in Postgres" if slash else f"{name} in Postgres"

    async def read(self, name: str, known: Stored | None, *, priority: bool) -> Stored | None:
        rows = await self._run(_READ, name=name, version=known.version if known else "")
        if not rows:
            return None
        version, content = rows[0]
        return known if content is None else Stored(content.encode(), version)

    async def write(self, name: str, content: bytes, base: Stored | None, commit: Commit) -> Stored:
        statement, version = (_UPDATE, base.version) if base else (_INSERT, "")
        if not await self._run(statement, name=name, content=content.decode(), version=version):
            raise Conflict(self.label(name))
        return Stored(content, hashlib.sha256(content).hexdigest())

    async def delete(self, name: str, base: Stored, commit: Commit) -> None:
        if not await self._run(_DELETE, name=name, version=base.version):
            raise Conflict(self.label(name))

    async def names(self, prefix: str, *, priority: bool) -> list[str]:
        return [name for (name,) in await self._run(_NAMES, prefix=prefix)]

    async def _run(self, statement: str, **values: str) -> Rows:
        return await asyncio.wrap_future(
            self._threads.submit(self._execute, statement, values | {"scope": self._scope})
        )

    def _execute(self, statement: str, values: dict[str, str]) -> Rows:
        import psycopg

        try:
            if statement in (_READ, _NAMES) and hasattr(self._sessions, "current"):
                # The server may have dropped a connection while we were frozen, and reading twice does no harm.
                with suppress(psycopg.OperationalError):
                    return self._fetch(statement, values)
            return self._fetch(statement, values)
        except psycopg.OperationalError as error:
            if any(sign in str(error) for sign in _BAD_LOGIN):
                message = "Postgres refused the user, the password or the database. Check DATABASE_URL."
                raise StoreError("not_configured", message) from error
            raise Outage(f"Postgres is not answering ({_reason(error)}). Check DATABASE_URL, or try again.") from error
        except psycopg.Error as error:
            message = (
                f"Postgres refused: {_reason(error)}. The user in DATABASE_URL must be able to create and own a table."
            )
            raise StoreError("not_configured", message) from error

    def _fetch(self, statement: str, values: dict[str, str]) -> Rows:
        from psycopg.errors import UndefinedTable

        if not hasattr(self._sessions, "current") or self._sessions.current.connection.closed:
            self._sessions.current = _Session(self._url)
        connection: psycopg.Connection = self._sessions.current.connection
        try:
            return connection.execute(statement, values).fetchall()
        except UndefinedTable:
            connection.execute(_CREATE)
            return connection.execute(statement, values).fetchall()


class _Session:
    """A connection that closes with its thread."""

    def __init__(self, url: str) -> None:
        import psycopg
        from psycopg.conninfo import conninfo_to_dict, make_conninfo

        try:
            address = make_conninfo("", **_PATIENCE | conninfo_to_dict(url) | {"client_encoding": "UTF8"})
        except psycopg.ProgrammingError:  # its text could quote the password
            message = (
                "DATABASE_URL cannot be read. Write it as postgresql://user:password@host/database, "
                "without parameters meant for other tools, such as pgbouncer=true."
            )
            raise StoreError("not_configured", message) from None
        self.connection = psycopg.connect(address, autocommit=True, prepare_threshold=None)
        weakref.finalize(self, self.connection.close)
        if self.connection.execute(_HIDDEN).fetchall()[0][0]:
            raise StoreError(
                "not_configured", "The user in DATABASE_URL must be the owner of the table gta7_documents."
            )


def _reason(error: "psycopg.Error") -> str:
    """Describes an error for anyone to see, so it names no host, user or database."""
    return f"{type(error).__name__}, SQLSTATE {error.sqlstate}" if error.sqlstate else "no connection"
