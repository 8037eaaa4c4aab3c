"""A site of the tests' own. It serves the pages that it is given, and counts whoever connects."""

from tests.support.http_server import LoopbackServer, text_response


def loopback(*, pages=None, policies=None):
    """`pages` and `policies` hold the HTML and the Content-Security-Policy of each path."""

    def respond(request):
        policy = (policies or {}).get(request.path)
        headers = {"Content-Security-Policy": policy} if policy else {}
        return text_response((pages or {}).get(request.path, ""), "text/html", headers=headers)

    return LoopbackServer(respond)
