"""Speaks to a local process that reads and writes one JSON message a line.

The process starts on first use and serves every request after that. Each start counts as a session, so when one has
ended, a request that was agreed with it is turned back unsent, and the handshake is made again with the next.
"""

import asyncio
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress

from common.processes import kill_process_group
from orchestrator.client.errors import EntityError, SessionLostError
from orchestrator.client.messages import (
    MAX_REPLY_BYTES,
    Message,
    decode,
    default_response,
    encode,
    is_request,
    too_large,
)
from orchestrator.client.transports.base import Exchange, Received

EXIT_WAIT_S = 1


class StdioTransport:
    has_one_session = True

    def __init__(self, command: str, args: Sequence[str], environment: Mapping[str, str]) -> None:
        self._command = command
        self._args = args
        self._environment = environment
        self._server: _Server | None = None

    async def send(self, exchange: Exchange) -> Received:
        server = self._server if self._server and self._server.is_running() else None
        session_id = exchange.headers.get("mcp-session-id")
        if session_id and not (server and server.session_id == session_id):
            raise SessionLostError("The entity's process keeps ending. Run its command in a terminal to see why.")
        if server is None:
            await self.aclose()
            server = self._server = _Server(await self._start())
        return Received(await server.send(exchange), server.session_id)

    async def end_session(self, headers: Mapping[str, str]) -> None:
        """Does nothing: the session lasts as long as the process."""

    async def aclose(self) -> None:
        server, self._server = self._server, None
        if server:
            await server.stop()

    async def _start(self) -> asyncio.subprocess.Process:
        # `which` finds `npx.cmd` for `npx` on Windows.
        program = shutil.which(self._command, path=self._environment.get("PATH")) or self._command
        try:
            return await asyncio.create_subprocess_exec(
                program,
                *self._args,
                env=dict(self._environment),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
                limit=MAX_REPLY_BYTES,
                start_new_session=True,
            )
        except (OSError, ValueError):
            raise EntityError(
                "entity_unreachable", "The entity's command could not be started. Check `command` in its record."
            ) from None


class _Server:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self.session_id = str(process.pid)
        self._process = process
        self._input = process.stdin
        self._waiting: dict[str, tuple[Exchange, asyncio.Future[Message | EntityError]]] = {}
        self._listener = asyncio.create_task(self._listen(process.stdout))

    def is_running(self) -> bool:
        return self._is_on_this_loop() and not self._listener.done() and not self._input.is_closing()

    async def send(self, exchange: Exchange) -> Message:
        message = exchange.message
        self._input.write(encode(message) + b"\n")
        exchange.sent = True
        if not is_request(message):
            return {}
        key = str(message["id"])
        waiter: asyncio.Future[Message | EntityError] = asyncio.get_running_loop().create_future()
        self._waiting[key] = (exchange, waiter)
        try:
            outcome = await waiter
        finally:
            del self._waiting[key]
        if isinstance(outcome, EntityError):
            raise outcome
        return outcome

    async def stop(self) -> None:
        if not self._is_on_this_loop():
            if not self._listener.done():
                kill_process_group(self._process.pid)
            return
        self._input.close()
        await asyncio.wait([self._listener], timeout=EXIT_WAIT_S)
        self._listener.cancel()
        await asyncio.wait([self._listener])
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), EXIT_WAIT_S)

    async def _listen(self, output: asyncio.StreamReader) -> None:
        ending = EntityError(
            "entity_unreachable",
            "The entity's process ended without an answer. Run its command in a terminal to see why.",
            may_have_landed=True,
        )
        try:
            # A line that is not JSON is a stray `print`, and is passed over.
            async for line in output:
                for message in decode(line.decode(errors="replace")):
                    self._deliver(message)
        except ValueError:
            ending = too_large()
        except EntityError as error:
            ending = error
        finally:
            kill_process_group(self._process.pid)
            for _, waiter in self._waiting.values():
                if not waiter.done():
                    waiter.set_result(ending)

    def _deliver(self, message: Message) -> None:
        waiting = {key: entry for key, entry in self._waiting.items() if not entry[1].done()}
        if "method" not in message:
            if str(message.get("id")) in waiting:
                waiting[str(message["id"])][1].set_result(message)
            return
        # Nothing says which call a server's request belongs to. There is one user, so it goes to their latest call.
        calls = [exchange for exchange, _ in waiting.values() if exchange.message["method"] == "tools/call"]
        response = calls[-1].respond(message) if calls else default_response(message)
        if response:
            self._input.write(encode(response) + b"\n")

    def _is_on_this_loop(self) -> bool:
        return self._listener.get_loop() is asyncio.get_running_loop()
