"""A hosted candidate, as the tests drive one."""

from urllib.parse import urlsplit

from tests.support.product import KEEPER, WORD

AS_KEEPER = {"authorization": f"Bearer {WORD}".encode()}


class Candidate:
    def __init__(self, product, invitation):
        self.product = product
        self.id = invitation["candidate"]
        self.path = urlsplit(invitation["url"]).path

    async def call(self, tool, **arguments):
        reply = await self.product.rpc("tools/call", {"name": tool, "arguments": arguments}, self.path)
        return reply["result"]["structuredContent"]

    async def post(self, route, **body):
        return await self.product.http.post(f"{self.path}/{route}", json=body)

    async def log(self, **arguments):
        return await self.product.call("get_interview_log", candidate=self.id, **arguments, **KEEPER)

    async def submission(self):
        return await self.product.call("get_submission", candidate=self.id, **KEEPER)

    async def row(self):
        rows = (await self.product.call("list_candidates", **KEEPER))["candidates"]
        return next(row for row in rows if row["candidate"] == self.id)

    async def edit_record(self, **changes):
        await self.product.services.private.change(
            f"interviews/{self.id}", lambda record: ({**record, **changes}, None), message="Edit"
        )


async def invited(product, label="first", **arguments):
    return Candidate(product, await product.call("invite_candidate", label=label, **arguments, **KEEPER))
