"""Links ES modules into one module, so that a browser needs no round trip for each level of imports.

Each module becomes a function scope. Supported are named and bare imports without cycles, and `export` before a
`const`, `function` or `class` declaration.
"""

import json
import posixpath
import re
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter

_IMPORT_PATTERN = re.compile(r'^import (?:(\{[^}]*\}) from )?"(\.[^"]+)";', re.MULTILINE)
_EXPORT_PATTERN = re.compile(r"^export (?=(?:const|class|(?:async )?function\*?) (\w+))", re.MULTILINE)
_DYNAMIC_IMPORT_PATTERN = re.compile(r'\bimport\("(\.[^"]+)"\)')
_UNSUPPORTED_PATTERN = re.compile(r"^(?:import|export|await)\b[^(].*", re.MULTILINE)


class LinkError(Exception):
    pass


def link_modules(entry_names: Iterable[str], read_source: Callable[[str], str], base_url: str) -> str:
    """Return one module that evaluates `entry_names` and their imports once each, in the browser's order."""
    imports_by_name: dict[str, list[str]] = {}
    scopes = ["const linkedModules = {};\n"]

    def add_module(name: str) -> None:
        if name in imports_by_name:
            return
        source = read_source(name)
        imports_by_name[name] = [_resolve_name(name, path) for _, path in _IMPORT_PATTERN.findall(source)]
        for imported_name in imports_by_name[name]:
            add_module(imported_name)
        scopes.append(_wrap_module(name, source, base_url))

    for entry_name in entry_names:
        add_module(entry_name)
    try:
        TopologicalSorter(imports_by_name).prepare()
    except CycleError as error:
        raise LinkError(f"These modules import one another: {', '.join(error.args[1])}.") from None
    return "".join(scopes)


def _resolve_name(importer_name: str, relative_path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer_name), relative_path))


def _wrap_module(name: str, source: str, base_url: str) -> str:
    def replace_import(match: re.Match[str]) -> str:
        module = f"linkedModules[{json.dumps(_resolve_name(name, match[2]))}]"
        return f"const {match[1].replace(' as ', ': ')} = {module};" if match[1] else ""

    exported_names = ", ".join(_EXPORT_PATTERN.findall(source))
    body = _EXPORT_PATTERN.sub("", _IMPORT_PATTERN.sub(replace_import, source))
    if statement := _UNSUPPORTED_PATTERN.search(body):
        raise LinkError(f"{name} has a statement that cannot be linked: {statement[0]}")
    body = _DYNAMIC_IMPORT_PATTERN.sub(lambda match: f'import("{base_url}{_resolve_name(name, match[1])}")', body)
    body = body.replace("import.meta.url", f'new URL("{base_url}{name}", location.href).href')
    return f"linkedModules[{json.dumps(name)}] = (() => {{\n{body}\nreturn {{ {exported_names} }};\n}})();\n"
