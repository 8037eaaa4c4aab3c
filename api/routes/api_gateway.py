"""A named API Gateway stage puts its name before every path. Routes must not see it, and our links must."""

from mangum.types import ASGI, Receive, Scope, Send


def under_any_stage(app: ASGI) -> ASGI:
    async def staged(scope: Scope, receive: Receive, send: Send) -> None:
        event = scope["aws.event"]
        context = event["requestContext"]
        # A custom domain hides the stage, and a Function URL has only the default one.
        if ".execute-api." in context.get("domainName", "") and context["stage"] != "$default":
            scope["app_root_path"] = prefix = f"/{context['stage']}"
            if "version" in event:  # An HTTP API leaves it in the path; a REST API has taken it out.
                scope["path"] = scope["path"].removeprefix(prefix)
        await app(scope, receive, send)

    return staged
