"""Joins a page's ES modules into one script, without Node.

A chat host shows a single HTML document, and a serverless function is better asked once than thirty times.
Only what web/ itself uses is understood: `import { a, b } from "./x.js";` without cycles, and `export` before a
function, class or const. Anything else is an error here rather than a blank page.
"""

import json
import posixpath
import re
from collections.abc import Callable

_IMPORT = re.compile(r'^import \{([\w\s,]+)\} from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
_UNLINKED = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def link(entry: str, read: Callable[[str], str]) -> str:
    """Returns the script that runs `entry`, each module in its own scope and after those that it imports."""
    exports: dict[str, list[str]] = {}
    parts = ["const modules = {};"]

    def add(path: str, importers: tuple[str, ...]) -> None:
        if path in importers:
            raise ValueError(f"These modules import each other: {' -> '.join((*importers, path))}")

        def bind(statement: re.Match[str]) -> str:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), statement[2]))
            if target not in exports:
                add(target, (*importers, path))
            names = re.findall(r"\w+", statement[1])
            missing = [name for name in names if name not in exports[target]]
            if missing:
                raise ValueError(f"{path} imports {', '.join(missing)}, which {target} does not export")
            return f"const {{ {', '.join(names)} }} = modules[{json.dumps(target)}];"

        source = _IMPORT.sub(bind, read(path))
        exports[path] = [name for _, name in _EXPORT.findall(source)]
        body = _EXPORT.sub(r"\1", source)
        unlinked = _UNLINKED.search(body)
        if unlinked:
            raise ValueError(f"{path} has a statement that cannot be linked: {unlinked[0]}")
        parts.append(f"modules[{json.dumps(path)}] = (() => {{\n{body}return {{ {', '.join(exports[path])} }};\n}})();")

    add(entry, ())
    return "\n\n".join(parts) + "\n"
