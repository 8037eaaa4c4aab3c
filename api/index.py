"""Starts a deployment, always in hosted mode: `app` is for Vercel or any ASGI server, and `handler` for Lambda."""

from api.startup import load_city, starting_up

with starting_up():
    from mangum import Mangum

    from api.app import create_app
    from api.config.settings import Settings
    from api.framework.dispatch import log_to_stderr
    from api.routes.api_gateway import under_any_stage

    load_city()

# Vercel looks for `app` among the module's top-level statements.
app = create_app(Settings.load(hosted=True))
handler = Mangum(under_any_stage(app), lifespan="off")
log_to_stderr()
