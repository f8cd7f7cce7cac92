"""Storage classes that only some execution models may use."""

from typing import NamedTuple

from spirv_ls.checking.context import At, Context
from spirv_ls.model import execution_models as stages
from spirv_ls.model.built_ins import BUILT_INS
from spirv_ls.model.entry_points import EntryPoint, entry_points_using, models_in_module
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.variables import built_ins_of, first_use, variable_named
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import a_or_an, cited, defined_here
from spirv_ls.rules.shared.reach import reaching
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import one_of, quote

CODE = "storage-class-stage"


class _Limit(NamedTuple):
    models: tuple[str, ...]
    vuid: str = ""
    is_vulkan_only: bool = False


_LIMITS = {
    "Output": _Limit((*stages.WITH_LOCATIONS, *stages.MESH, *stages.TASK, "Kernel"), "None-04644", True),
    "Workgroup": _Limit(stages.WITH_WORKGROUPS, "None-04645", True),
    "TileImageEXT": _Limit(stages.FRAGMENT, "None-08720", True),
    "RayPayloadKHR": _Limit(stages.TRACING, "RayPayloadKHR-04698"),
    "IncomingRayPayloadKHR": _Limit((*stages.HIT, "MissKHR"), "IncomingRayPayloadKHR-04699"),
    "HitAttributeKHR": _Limit(stages.ON_GEOMETRY, "HitAttributeKHR-04701"),
    "CallableDataKHR": _Limit((*stages.TRACING, "CallableKHR"), "CallableDataKHR-04704"),
    "IncomingCallableDataKHR": _Limit(("CallableKHR",), "IncomingCallableDataKHR-04705"),
    "ShaderRecordBufferKHR": _Limit(stages.RAY_TRACING, "ShaderRecordBufferKHR-07119"),
    "TaskPayloadWorkgroupEXT": _Limit(("TaskEXT", "MeshEXT")),
    "HitObjectAttributeNV": _Limit(stages.TRACING),
    "HitObjectAttributeEXT": _Limit(stages.TRACING),
}


@rule(CODE, "OpVariable OpTypePointer", naming=_LIMITS)
def used_by_other_model(cx: Context, inst: Instruction) -> None:
    """This starts from the declaration, so that loads and stores need not ask which function they are in."""
    facts, storage = cx.facts, inst.operands[0].name
    limit = _LIMITS[storage]
    if (limit.is_vulkan_only and not cx.vulkan) or models_in_module(facts) <= set(limit.models):
        return
    name, allowed = cx.statement.name, limit.models
    if storage == "Output" and inst.op.name == "OpVariable" and _is_refused_as_built_in(facts, name):
        return
    # A pointer type is to blame only where no variable is.
    excused = _using_variables(facts, storage) if inst.op.name == "OpTypePointer" else frozenset()
    for entry in entry_points_using(facts, name):
        if entry.model not in allowed and entry.function not in excused:
            why = f"`{storage}` is for {one_of(allowed)}"
            message = f"{a_or_an(entry.model)} entry point cannot use {quote(name)}: {why}"
            at = next(iter(first_use(facts, name, entry)), None)
            _report(cx, at, message, limit, entry, defined_here(cx.statement))
            return


def _is_refused_as_built_in(facts: Facts, name: str) -> bool:
    """Whether it is a built-in output. The rule on built-ins refuses those too, with a more exact message."""
    variable = variable_named(facts, name)
    rows = (BUILT_INS.get(each.parameters[0].name) for each in (built_ins_of(facts, variable) if variable else ()))
    return any(row is not None and not row.is_niche and "Output" in row.storage for row in rows)


@query
def _using_variables(facts: Facts, storage: str) -> frozenset[str]:
    """The functions of the entry points that use a variable in a storage class."""
    pointers = ((s.name, facts.type_named(s.result_type or "")) for s in facts.statements("OpVariable"))
    names = [name for name, pointer in pointers if pointer is not None and pointer.storage == storage]
    return frozenset(entry.function for name in names for entry in entry_points_using(facts, name))


def _report(cx: Context, at: At, message: str, limit: _Limit, entry: EntryPoint, *more: Related) -> None:
    function = cx.facts.definition(entry.function)
    related = [entry.related, *([Related(function, 0, "the entry point starts here")] if function else []), *more]
    if limit.is_vulkan_only:
        cx.vulkan_error(at, f"StandaloneSpirv-{limit.vuid}", message, *related)
    else:
        cx.error(at, message + cited(cx, limit.vuid and f"StandaloneSpirv-{limit.vuid}"), *related)


# By opcode: a storage class, the kind of access, and the models that may use the class but not in that way.
_BARRED = {
    "OpLoad": ("Output", "read", _Limit(("MeshEXT",), "MeshEXT-07107")),
    "OpStore": ("HitAttributeKHR", "write to", _Limit(stages.HIT, "HitAttributeKHR-04703")),
}


@rule(CODE, _BARRED)
def barred_access(cx: Context, inst: Instruction) -> None:
    pointer, (storage, verb, limit) = inst.operands[0], _BARRED[inst.op.name]
    for entry in reaching(cx, limit.models)[:1] if cx.type_of(pointer).storage == storage else ():
        message = f"{a_or_an(entry.model)} entry point cannot {verb} `{storage}`"
        _report(cx, pointer, message, limit, entry)
