"""Editors add imports such as `from re import T`, which nothing needs and a later version lacks."""

import ast
import symtable
import warnings

from ..job import Sources


def globals_read(table: symtable.SymbolTable) -> set[str]:
    """By scope, since it is a local variable called T that makes an editor import one."""
    names = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return names.union(*map(globals_read, table.get_children()))


def without_stray_imports(sources: Sources, package: str) -> Sources:
    """Blank those lines, so that the others keep their numbers."""
    trees, needed = {}, {"*"}
    with warnings.catch_warnings(action="ignore"):  # such as for a backslash in a docstring
        for path, source in sources.items():
            try:
                trees[path] = ast.parse(source)
                # From all files, because star imports hand a name on.
                needed |= globals_read(symtable.symtable(ast.unparse(trees[path]), path, "exec"))
            except (SyntaxError, ValueError):
                trees.pop(path, None)  # running it will say what is wrong
    cleaned = dict(sources)
    for path, tree in trees.items():
        lines = sources[path].splitlines(keepends=True)
        for node in tree.body:
            if not isinstance(node, ast.ImportFrom) or node.level or not node.module:
                continue
            span = slice(node.lineno - 1, node.end_lineno)
            wanted = node.module.partition(".")[0] in (package, "__future__") or any(
                (alias.asname or alias.name) in needed for alias in node.names
            )
            if not wanted and b";" not in b"".join(lines[span]):
                lines[span] = [b"\n" for _ in lines[span]]
        cleaned[path] = b"".join(lines)
    return cleaned
