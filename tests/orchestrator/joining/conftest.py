import json


def record(actor, **changes):
    return {"id": actor.id, "name": actor.id.title(), "endpoint": actor.endpoint, "tags": ["food"], **changes}


def stored(product, name):
    path = product.data / f"{name}.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else []


def write(product, name, entries):
    product.data.mkdir(exist_ok=True)
    (product.data / f"{name}.json").write_text(json.dumps(entries), encoding="utf-8")


async def status(product, id="cantina"):
    return (await product.call("submission_status", id=id))["status"]
