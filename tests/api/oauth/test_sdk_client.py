"""The SDK's own OAuth client, against two instances that take its requests in turn."""

import itertools

import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import InMemoryOAuthStore, OAuthApp
from mcp.client.streamable_http import streamable_http_client

from tests.support.product import WORD

URL = "https://city.example/mcp/keeper"


class Instances(httpx2.AsyncBaseTransport):
    def __init__(self, products, *, renames_challenge=False):
        self.replace(products)
        self._renames_challenge = renames_challenge

    def replace(self, products):
        self._turns = itertools.cycle([httpx2.ASGITransport(product.app) for product in products])

    async def handle_async_request(self, request):
        response = await next(self._turns).handle_async_request(request)
        if self._renames_challenge and "www-authenticate" in response.headers:
            response.headers["x-amzn-remapped-www-authenticate"] = response.headers.pop("www-authenticate")
        return response


class Keeper:
    """A person with the SDK's client and a browser."""

    def __init__(self, instances, url=URL):
        self.word, self.times_asked = WORD, 0
        self._instances, self._url = instances, url
        self._app = OAuthApp(
            "A test client",
            store=InMemoryOAuthStore(),
            redirect_uri="http://127.0.0.1:4000/{issuer_hash}/callback",
            authorization_handler=self._consent,
            http_client_factory=self._http,
        )

    def _http(self, **options):
        return httpx2.AsyncClient(transport=self._instances, **options)

    async def _consent(self, auth, challenge):
        self.times_asked += 1
        request = await auth.start_authorization(challenge)
        async with self._http() as browser:
            page = await browser.get(request.url, follow_redirects=True)
            assert "A test client" in page.text
            answered = await browser.post(page.url, data={"word": self.word})
        await auth.finish_authorization(answered.headers["location"])

    async def use(self, action, mode="auto"):
        async with (
            self._http(auth=self._app.auth(self._url, user_id="keeper")) as http,
            Client(streamable_http_client(self._url, http_client=http), mode=mode) as client,
        ):
            return await action(client)

    async def can_list_residents(self, mode="auto"):
        return not (await self.use(lambda client: client.call_tool("list_residents", {}), mode)).is_error


@pytest.fixture
def two(start):
    return lambda **environment: [start(hosted=True, **environment) for _ in range(2)]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_keeper_types_the_word_once_and_guarded_tools_need_no_argument(two, mode):
    keeper = Keeper(Instances(two()))
    assert await keeper.can_list_residents(mode)
    assert await keeper.can_list_residents(mode)
    assert keeper.times_asked == 1


async def test_the_same_tools_are_listed_and_none_asks_for_the_word(two, product):
    tools = (await Keeper(Instances(two())).use(lambda client: client.list_tools())).tools
    open_tools = (await product.rpc("tools/list"))["result"]["tools"]
    assert [tool.name for tool in tools] == [tool["name"] for tool in open_tools]
    assert not [tool.name for tool in tools if "palavra_magica" in tool.input_schema["properties"]]


async def test_discovery_works_where_the_platform_renames_the_challenge_header(two):
    assert await Keeper(Instances(two(), renames_challenge=True)).can_list_residents()


class NamedStage(Instances):
    """As API Gateway's stage `/prod`: nothing outside it reaches the app."""

    async def handle_async_request(self, request):
        if not request.url.path.startswith("/prod/"):
            return httpx2.Response(404, json={"message": "Not Found"})
        inner = httpx2.Request(
            request.method,
            request.url.copy_with(path=request.url.path.removeprefix("/prod")),
            headers=request.headers,
            content=await request.aread(),
        )
        return await super().handle_async_request(inner)


async def test_discovery_works_under_a_path_when_the_root_of_the_host_is_not_ours(two):
    stage = NamedStage(two(GTA7_PUBLIC_URL="https://city.example/prod"))
    assert await Keeper(stage, "https://city.example/prod/mcp/keeper").can_list_residents()


@pytest.mark.parametrize("url", [f"{URL}/", f"{URL}?v=2"])
async def test_a_final_slash_or_a_query_signs_in_too(two, url):
    assert await Keeper(Instances(two()), url).can_list_residents()


async def test_the_client_refreshes_by_itself_for_as_long_as_it_is_used(two, later):
    keeper = Keeper(Instances(two()))
    for _ in range(4):
        assert await keeper.can_list_residents()
        later(days=20)
    assert keeper.times_asked == 1


async def test_after_a_change_of_word_the_client_asks_for_the_new_one(two):
    instances = Instances(two())
    keeper = Keeper(instances)
    assert await keeper.can_list_residents()
    keeper.word = "a new word"
    instances.replace(two(GTA7_MAGIC_WORD=keeper.word))
    assert await keeper.can_list_residents()
    assert keeper.times_asked == 2
