"""The stdio transport: a local process that reads and writes one JSON message a line.

The process starts on first use and serves every request after that. Each start counts as a session, so when one has
ended, a request that was agreed with it is turned back unsent, and the handshake is made again with the next.
"""

import asyncio
import os
import shutil
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

from orchestrator.client.errors import EntityError, SessionLost
from orchestrator.client.messages import MAX_REPLY_BYTES, Message, answer_to, decode, encode, too_large
from orchestrator.client.transports.base import Received

EXIT_WAIT_S = 1


class StdioTransport:
    def __init__(self, command: str, args: Sequence[str], environment: Mapping[str, str]) -> None:
        self._command = command
        self._args = args
        self._environment = environment
        self._server: _Server | None = None

    async def send(self, message: Message, headers: Mapping[str, str], *, repeatable: bool) -> Received:
        server = self._server if self._server and self._server.is_running() else None
        if (session_id := headers.get("mcp-session-id")) and not (server and server.session_id == session_id):
            raise SessionLost("The entity's process keeps ending. Run its command in a terminal to see why.")
        if server is None:
            await self.close(headers)
            server = self._server = _Server(await self._start())
        return Received(await server.send(message), server.session_id)

    async def close(self, headers: Mapping[str, str]) -> None:
        if server := self._server:
            self._server = None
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
        self._waiting: dict[str, asyncio.Future[Message | EntityError]] = {}
        self._listener = asyncio.create_task(self._listen(process.stdout))

    def is_running(self) -> bool:
        return self._is_ours() and not self._listener.done() and not self._input.is_closing()

    async def send(self, message: Message) -> Message:
        self._input.write(encode(message) + b"\n")
        if "id" not in message:
            return {}
        key = str(message["id"])
        self._waiting[key] = asyncio.get_running_loop().create_future()
        try:
            outcome = await self._waiting[key]
        finally:
            del self._waiting[key]
        if isinstance(outcome, EntityError):
            raise outcome
        return outcome

    async def stop(self) -> None:
        if not self._is_ours():
            if not self._listener.done():
                self._kill()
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
            while line := await output.readline():
                for message in decode(line):
                    self._deliver(message)
        except ValueError:
            ending = too_large()
        except EntityError as error:
            ending = error
        finally:
            self._kill()
            for waiter in self._waiting.values():
                if not waiter.done():
                    waiter.set_result(ending)

    def _deliver(self, message: Message) -> None:
        if answer := answer_to(message):
            self._input.write(encode(answer) + b"\n")
        elif "method" not in message and (waiter := self._waiting.get(str(message.get("id")))) and not waiter.done():
            waiter.set_result(message)

    def _kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)  # the group, since `npx` and `uvx` start a child

    def _is_ours(self) -> bool:
        return self._listener.get_loop() is asyncio.get_running_loop()
