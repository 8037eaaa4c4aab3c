"""A site of the tests' own. It serves the pages that it is given, and counts whoever connects."""

from pathlib import Path

from tests.support.http_server import LoopbackServer, Response, text_response

NODE_MODULES = Path(__file__).parents[2] / "node_modules"


def loopback(*, pages=None, policies=None):
    """`pages` and `policies` hold the HTML and the Content-Security-Policy of each path."""

    def respond(request):
        policy = (policies or {}).get(request.path)
        headers = {"Content-Security-Policy": policy} if policy else {}
        return text_response((pages or {}).get(request.path, ""), "text/html", headers=headers)

    return LoopbackServer(respond)


def npm_mirror():
    """Serves node_modules, as an operator's own copy of the runtimes would."""

    def respond(request):
        return Response(200, (NODE_MODULES / request.path[1:]).read_bytes(), {"Access-Control-Allow-Origin": "*"})

    return LoopbackServer(respond)
