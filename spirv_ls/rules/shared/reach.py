"""Limits on the entry points from which an instruction may be reached."""

from collections.abc import Collection, Sequence

from spirv_ls.checking.context import At, Context
from spirv_ls.model.entry_points import EntryPoint, entry_points_reaching, lacks_mode, models_in_module
from spirv_ls.model.facts import Facts, query
from spirv_ls.rules.quirks import Quirk
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Severity
from spirv_ls.syntax.wording import one_of, quote

_DERIVING_COMPUTE_MODELS = ("GLCompute", "MeshEXT", "TaskEXT")
_DERIVATIVE_MODES = ("DerivativeGroupQuadsKHR", "DerivativeGroupLinearKHR")


def reaching(cx: Context, models: Collection[str]) -> list[EntryPoint]:
    """The entry points of these models that reach the statement. If the module has none, the rule can be shared."""
    if models_in_module(cx.facts).isdisjoint(models):
        return []
    function = cx.facts.function_around(cx.statement)
    return _of_models(cx.facts, function.name, frozenset(models)) if function else []


@query
def _of_models(facts: Facts, function: str, models: frozenset[str]) -> list[EntryPoint]:
    return [entry for entry in entry_points_reaching(facts, function) if entry.model in models]


def route(cx: Context, entry: EntryPoint) -> list[Related]:
    """The entry point, and the function in which it reaches the statement."""
    function = cx.facts.function_around(cx.statement)
    inside = [Related(function, 0, f"it reaches this code in {quote(function.name)}")] if function else []
    return [entry.related, *inside]


def not_in_models(cx: Context, at: At, problem: str, models: Collection[str]) -> None:
    if any(found.code == "wrong-stage" and found.severity is Severity.ERROR for found in cx.findings):
        return  # a barrier can break several limits by being in one wrong place
    for entry in reaching(cx, models)[:1]:
        message = f"{problem}, but the `{entry.model}` entry point {quote(entry.function)} reaches it"
        cx.error(at, message, *route(cx, entry), code="wrong-stage")


def only_in_models(cx: Context, at: At, what: str, models: Sequence[str]) -> None:
    if others := models_in_module(cx.facts).difference(models):
        not_in_models(cx, at, f"{what} works only in {one_of(models)}", others)


def need_mode(cx: Context, at: At, what: str, models: Collection[str], wanted: tuple[str, ...]) -> None:
    """Report an entry point of these models that reaches the statement and has none of the wanted modes."""
    function = cx.facts.function_around(cx.statement) if reaching(cx, models) else None
    if function and (entry := _first_without(cx.facts, function.name, frozenset(models), wanted)):
        message = f"{what} needs the execution mode {one_of(wanted)} on the entry point {quote(entry.function)}"
        cx.error(at, message, *route(cx, entry), code="stage-needs-mode")


@query
def _first_without(facts: Facts, function: str, models: frozenset[str], wanted: tuple[str, ...]) -> EntryPoint | None:
    entries = _of_models(facts, function, models)
    return next((entry for entry in entries if lacks_mode(facts, entry.function, *wanted)), None)


def need_derivatives(cx: Context, inst: Instruction, what: str) -> None:
    only_in_models(cx, None, f"{what} takes derivatives, so it", ("Fragment", *_DERIVING_COMPUTE_MODELS))
    with Quirk.DERIVATIVE_MODE(cx, cx.facts, inst.op):
        need_mode(cx, None, f"outside `Fragment`, {what}", _DERIVING_COMPUTE_MODELS, _DERIVATIVE_MODES)
