"""Every small change to a solution region: operators, constants, axes, indices, statements, parameters."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.checker.job import Sources
from autograder.references.declare import Exercise
from autograder.references.materials import Materials
from autograder.references.regions import functions, rewrite

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
PAIRS = [("sum", "mean"), ("max", "min"), ("maximum", "minimum"), ("argmax", "argmin"), ("zeros", "ones")]
PAIRS += [("zeros_like", "ones_like"), ("var", "std"), ("sin", "cos"), ("any", "all")]
SIBLINGS = dict(PAIRS) | {b: a for a, b in PAIRS}
DROPPABLE = {"sqrt", "exp", "log", "abs", "tanh", "reversed"}


@dataclass(frozen=True)
class Mutant:
    label: str  # "old -> new", with " #2" if that text recurs
    overlay: Sources


def changed(node: ast.AST, **fields: object) -> ast.AST:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def variants(node: ast.AST, defaults: dict[str, ast.expr]) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            if isinstance(node, ast.AugAssign):
                yield ast.Assign([node.target], node.value, lineno=0)
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand) | ast.Attribute(attr="T", value=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(other) for other in (value + 1, value - 1))
        case ast.Constant(value=float(value)):
            yield ast.Constant(value * 2 if value else 1.0)
        case ast.Attribute(attr=name) if name in SIBLINGS:
            yield changed(node, attr=SIBLINGS[name])
        case ast.Subscript(slice=ast.Tuple(elts=[*front, a, b])) if ast.dump(a) != ast.dump(b):
            yield changed(node, slice=ast.Tuple([*front, b, a], ast.Load()))
        case ast.Call(func=ast.Attribute(attr="get"), args=[_, default]):
            yield default
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name), args=[argument]) if (
            name in DROPPABLE
        ):
            yield argument
        case ast.Name(id=name, ctx=ast.Load()) if name in defaults:
            yield defaults[name]
    if isinstance(node, ast.Call):
        for dropped in (keyword for keyword in node.keywords if keyword.arg in ("axis", "keepdims")):
            yield changed(node, keywords=[keyword for keyword in node.keywords if keyword is not dropped])
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.If | ast.Continue | ast.Break):
        yield ast.Pass()


def mutate(tree: ast.Module, defaults: dict[str, ast.expr]) -> Iterator[tuple[str, str]]:
    """Each mutant's label and source. The tree is changed in place and put back."""

    def visit(parent: ast.AST) -> Iterator[tuple[str, str]]:
        for field, value in ast.iter_fields(parent):
            children = value if isinstance(value, list) else [value]
            for k, node in enumerate(children):
                if not isinstance(node, ast.AST) or isinstance(node, ast.Raise | ast.Assert):
                    continue
                # A bare number or name says too little, so its label shows what surrounds it.
                bare = isinstance(node, ast.Constant | ast.Name)
                before = brief(parent if bare else node)
                for variant in variants(node, defaults):
                    replaced = [*children[:k], variant, *children[k + 1 :]]
                    setattr(parent, field, replaced if isinstance(value, list) else variant)
                    yield f"{before} -> {brief(parent if bare else variant)}", ast.unparse(tree)
                    setattr(parent, field, value)
                yield from visit(node)

    return visit(tree)


def brief(node: ast.AST) -> str:
    return ast.unparse(node).strip().partition("\n")[0]


def mutants(materials: Materials, exercise: Exercise) -> list[Mutant]:
    path, regions = materials.regions(exercise.target)
    source = materials.library[path]
    signature = functions(ast.parse(source))[regions[0].function].args
    names = [argument.arg for argument in signature.args]
    defaults = dict(zip(reversed(names), reversed(signature.defaults), strict=False))
    found = []
    seen: Counter[str] = Counter()
    for region in regions:
        for label, body in mutate(ast.parse(region.body), defaults):
            seen[label] += 1
            numbered = label + f" #{seen[label]}" * (seen[label] > 1)
            found.append(Mutant(numbered, {path: rewrite(source, {region: body})}))
    return found
