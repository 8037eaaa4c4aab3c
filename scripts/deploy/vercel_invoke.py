"""Runs inside a built Vercel function, on its Python and with none of our packages: an event a line in, a reply out."""

import importlib
import json
import os
import sys


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # Whatever the function prints goes to its log.
    sys.path[0] = sys.argv[1]
    module, _, name = sys.argv[2].rpartition(".")
    handler = getattr(importlib.import_module(module), name)
    for line in sys.stdin:
        print(json.dumps(handler({"body": line}, None)), file=replies)


if __name__ == "__main__":
    main()
