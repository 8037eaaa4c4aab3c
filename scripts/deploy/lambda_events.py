"""Turns an HTTP request into the event of each AWS gateway, and the function's reply into HTTP again."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import httpx

Event = dict[str, Any]
SOURCE_IP = "203.0.113.7"
_API = "https://abc123.execute-api.sa-east-1.amazonaws.com"


def _http_api_event(request: httpx.Request, stage: str) -> Event:
    """Builds an event of format 2.0, which a Function URL uses too. A named stage stays in the path."""
    http = {"method": request.method, "path": request.url.path, "protocol": "HTTP/1.1", "sourceIp": SOURCE_IP}
    return {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": request.url.path,
        "rawQueryString": request.url.query.decode(),
        "requestContext": {"domainName": request.url.host, "stage": stage, "http": http},
        **_headers_and_body(request),
    }


def _rest_api_event(request: httpx.Request, stage: str) -> Event:
    """Only the context's path keeps the stage."""
    path = request.url.path.removeprefix(f"/{stage}") if request.url.host in _API else request.url.path
    query = request.url.params
    return {
        "resource": "/{proxy+}",
        "path": path or "/",
        "httpMethod": request.method,
        "multiValueQueryStringParameters": {name: query.get_list(name) for name in query} or None,
        "requestContext": {
            "domainName": request.url.host,
            "stage": stage,
            "path": request.url.path,
            "identity": {"sourceIp": SOURCE_IP},
        },
        **_headers_and_body(request),
    }


def _headers_and_body(request: httpx.Request) -> Event:
    forwarded = {"x-forwarded-for": SOURCE_IP, "x-forwarded-port": "443", "x-forwarded-proto": "https"}
    # AWS passes JSON as text, and a form in base64.
    is_text = "json" in request.headers.get("content-type", "json")
    body = request.content if is_text else base64.b64encode(request.content)
    return {"headers": {**request.headers, **forwarded}, "body": body.decode() or None, "isBase64Encoded": not is_text}


@dataclass(frozen=True)
class Gateway:
    base_url: str
    event: Callable[[httpx.Request, str], Event]
    stage: str = "$default"

    def to(self, invoke: Callable[[Event], Event]) -> Callable[[httpx.Request], httpx.Response]:
        def gateway(request: httpx.Request) -> httpx.Response:
            reply = invoke(self.event(request, self.stage))
            body = reply.get("body", "")
            content = base64.b64decode(body) if reply["isBase64Encoded"] else body.encode()
            return httpx.Response(reply["statusCode"], headers=reply.get("headers"), content=content)

        return gateway


GATEWAYS = {
    "Function URL": Gateway("https://abc123.lambda-url.sa-east-1.on.aws", _http_api_event),
    "HTTP API": Gateway(_API, _http_api_event),
    "HTTP API, named stage": Gateway(f"{_API}/prod", _http_api_event, "prod"),
    "REST API": Gateway(f"{_API}/prod", _rest_api_event, "prod"),
    "REST API, own domain": Gateway("https://city.example", _rest_api_event, "mcp"),
}
