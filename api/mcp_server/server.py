"""Builds one MCP server from some toolsets."""

from collections.abc import Sequence
from typing import Any

import mcp_types as types
from mcp.server import CacheHint, Server, ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from api import VERSION
from api.config.services import Services
from api.errors import body_of
from api.framework.context import CallContext
from api.framework.dispatch import run_tool
from api.framework.toolset import Resource, Toolset
from common.errors import Gta7Error

Context = ServerRequestContext[Any, Any]
_HANDSHAKE_ERA_NOT_FOUND = -32002
_UNTIL_THE_NEXT_RELEASE = CacheHint(ttl_ms=3_600_000, scope="public")


def build_server(services: Services, toolsets: Sequence[Toolset], *, signed_in: bool = False) -> Server[Any]:
    """With `signed_in`, every caller is the keeper: put a token check in front."""
    handlers = _Handlers(services, toolsets, signed_in)
    server: Server[Any] = Server(
        "gta7-city",
        title="GTA7 City",
        version=VERSION,
        instructions="\n\n".join(toolset.instructions for toolset in toolsets),
        cache_hints={"tools/list": _UNTIL_THE_NEXT_RELEASE, "prompts/list": _UNTIL_THE_NEXT_RELEASE},
        get_tool_input_schema=lambda _: None,  # No argument travels in a header, so there is none to check.
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_resource_templates,
        on_read_resource=handlers.read_resource,
    )
    server.middleware.clear()  # The default one makes a tracing span for every call; we log a line instead.
    return server


class _Handlers:
    def __init__(self, services: Services, toolsets: Sequence[Toolset], signed_in: bool) -> None:
        self._services, self._signed_in = services, signed_in
        self._tools = {name: tool for toolset in toolsets for name, tool in toolset.tools.items()}
        self._prompts = {name: prompt for toolset in toolsets for name, prompt in toolset.prompts.items()}
        self._resource_listers = [lister for toolset in toolsets for lister in toolset.resource_listers]

    def _call(self, context: Context) -> CallContext:
        return CallContext(self._services, context.request, self._signed_in, context.session.report_progress)

    async def list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        is_candidate = self._call(context).token is not None
        tools = [
            {
                "name": tool.name,
                "title": tool.title,
                "description": tool.description,
                "inputSchema": tool.input_schema(signed_in=self._signed_in),
                "annotations": tool.effect.annotations,
                "_meta": tool.meta,
            }
            for tool in self._tools.values()
            if not (is_candidate and tool.access == "keeper")
        ]
        return types.ListToolsResult.model_validate({"tools": tools})

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        tool = self._tools.get(params.name)
        if tool is None:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool {params.name[:80]!r}. Use: {', '.join(self._tools)}.")
        traceparent = (context.meta or {}).get("traceparent")
        reply = await run_tool(tool, self._call(context), params.arguments or {}, traceparent)
        return types.CallToolResult.model_validate(
            {
                "content": [{"type": "text", "text": reply.text}] if reply.blocks is None else reply.blocks,
                "isError": reply.status >= 400,
                **({} if reply.data is None else {"structuredContent": reply.data}),
                **({} if reply.meta is None else {"_meta": reply.meta}),
            }
        )

    async def list_prompts(self, context: Context, _: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(
            prompts=[
                types.Prompt(name=prompt.name, title=prompt.title, description=prompt.description)
                for prompt in self._prompts.values()
            ]
        )

    async def get_prompt(self, context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        prompt = self._prompts.get(params.name)
        if prompt is None:
            known = ", ".join(self._prompts) or "none at this address"
            raise MCPError(types.INVALID_PARAMS, f"Unknown prompt {params.name[:80]!r}. Prompts: {known}.")
        try:
            text = await prompt.text(self._call(context))
        except Gta7Error as refusal:
            raise _protocol_error(refusal) from None
        message = types.PromptMessage(role="user", content=types.TextContent(text=text))
        return types.GetPromptResult(description=prompt.description, messages=[message])

    async def list_resources(self, context: Context, _: object) -> types.ListResourcesResult:
        resources, _refusals = await self._resources(context)
        return types.ListResourcesResult(
            resources=[
                types.Resource(
                    uri=found.uri,
                    name=found.name,
                    description=found.description,
                    mime_type=found.mime_type,
                    _meta=found.meta,
                )
                for found in resources
            ]
        )

    async def list_resource_templates(self, context: Context, _: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        resources, refusals = await self._resources(context)
        found = next((resource for resource in resources if resource.uri == params.uri), None)
        if found is None:
            modern = context.protocol_version in MODERN_PROTOCOL_VERSIONS
            raise MCPError(
                types.INVALID_PARAMS if modern else _HANDSHAKE_ERA_NOT_FOUND,
                " ".join(["Resource not found: use a URI from resources/list.", *map(str, refusals)]),
                {"uri": params.uri},
            )
        try:
            text = await found.read()
        except Gta7Error as refusal:
            raise _protocol_error(refusal) from None
        contents = types.TextResourceContents(uri=found.uri, mime_type=found.mime_type, text=text, _meta=found.meta)
        return types.ReadResourceResult(contents=[contents])

    async def _resources(self, context: Context) -> tuple[list[Resource], list[Gta7Error]]:
        """Returns the resources and the errors. One toolset's error leaves the others' resources listed."""
        resources: list[Resource] = []
        refusals: list[Gta7Error] = []
        for lister in self._resource_listers:
            try:
                resources += await lister(self._call(context))
            except Gta7Error as refusal:
                refusals.append(refusal)
        return resources, refusals


def _protocol_error(refusal: Gta7Error) -> MCPError:
    return MCPError(types.INVALID_PARAMS, str(refusal), body_of(refusal))
