"""The deployment's entry point: `app` for Vercel or any ASGI server, `handler` for Lambda. Always hosted."""

from mangum import Mangum

from api.app import create_app
from api.dispatch import log_to_stderr
from api.settings import Settings

log_to_stderr()
app = create_app(Settings.load(hosted=True))
handler = Mangum(app, lifespan="off")
