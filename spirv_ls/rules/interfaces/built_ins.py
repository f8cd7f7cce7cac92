"""Checks each built-in against Vulkan's table: first its declaration, then its use by each entry point."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, NoReturn

from spirv_ls.checking.context import Context
from spirv_ls.model.built_ins import BUILT_INS, HEAPS, BuiltIn, Shape, array
from spirv_ls.model.composites import built_in_members, declared
from spirv_ls.model.decorations import Decoration, decoration, decoration_in, lacks
from spirv_ls.model.entry_points import EntryPoint, declared_at, entry_points_using, lacks_mode, models_in_module, modes
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.types import Type, Unknown
from spirv_ls.model.variables import Variable, first_use, variable_named
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.spec.opcodes import VARIABLES, makes_constant
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, at_operand, opcode_name
from spirv_ls.syntax.wording import one_of, quote

_TYPE = "built-in-type"
_STORAGE = "built-in-storage"
_STAGE = "built-in-stage"
_PER_PATCH = ("TessLevelOuter", "TessLevelInner")


class _Site(NamedTuple):
    """A variable, constant or struct member that is decorated as a built-in."""

    cx: Context
    applied: Decoration
    target: str
    member: int | None
    data: Type
    definition: Related

    @property
    def name(self) -> str:
        return self.applied.parameters[0].name

    @property
    def row(self) -> BuiltIn:
        return BUILT_INS[self.name]

    @property
    def at(self) -> Related:
        return self.applied.related._replace(word=self.applied.parameters[0].index)

    @property
    def subject(self) -> str:
        return quote(self.target) if self.member is None else f"member {self.member} of {quote(self.target)}"

    def fail(self, at: Related, code: str, number: int | str, problem: str, *related: Related) -> NoReturn:
        """Report under a rule's number, or under a whole VUID."""
        vuid = number if isinstance(number, str) else f"{self.name}-{self.name}-{number:05}" if number else ""
        others = [other for other in (*related, self.at, self.definition) if other[:2] != at[:2]]
        with Quirk.BUILT_IN(self.cx, self.row):
            self.cx.vulkan_error(at, vuid, f"`{self.applied.parameters[0].text}` {problem}", *others, code=code)
        raise Unknown


@rule(_TYPE, "OpDecorate", naming=["BuiltIn"])
def decorated_id(cx: Context, inst: Instruction) -> None:
    if cx.vulkan:
        _check_id(cx, inst.operands[0].text, decoration_in(inst))


@rule(_TYPE, "OpGroupDecorate")
def decorated_through_a_group(cx: Context, inst: Instruction) -> None:
    group, *targets = inst.operands
    if cx.vulkan and (applied := decoration(cx.facts, group.text, "BuiltIn")):
        for target in targets:
            _check_id(cx, target.text, applied)


def _check_id(cx: Context, name: str, applied: Decoration) -> None:
    variable, definition = variable_named(cx.facts, name), cx.facts.definition(name)
    if applied.parameters[0].name == "WorkgroupSize":
        is_constant = makes_constant(cx.facts.opcode_of(name) or "")
        data = cx.facts.type_of(name) if is_constant else None
    else:
        data = (variable.data or cx.facts.type_of(name)) if variable is not None else None
    if data is not None and definition is not None:
        site = _Site(cx, applied, name, None, data, Related(definition, 0, f"{quote(name)} is declared here"))
        _check(site, [(variable.storage, variable.at_storage)] if variable else [], [name])


@rule(_TYPE, "OpTypeStruct")
def decorated_members(cx: Context, inst: Instruction) -> None:
    struct = cx.facts.type_named(cx.statement.name) if cx.vulkan else None
    if struct is None:
        return
    for member, applied in built_in_members(cx.facts, struct).items():
        with suppress(Unknown):
            site = _Site(cx, applied, struct.name, member, struct.part(member), declared(struct))
            _check(site, *_holders(cx.facts, struct.name))


@query
def _holders(facts: Facts, struct: str) -> tuple[list[tuple[str, Related]], list[str]]:
    """Where a struct, or an array of it, is given a storage class, and the variables that hold it."""
    storages: list[tuple[str, Related]] = []
    variables: list[str] = []
    waiting, seen = [struct], {struct}
    while waiting:
        for name in [user.result for user in facts.users(waiting.pop()) if user.result and user.result not in seen]:
            seen.add(name)
            found = facts.type_named(name)
            if found is not None and (found.is_array or found.storage):
                waiting.append(name)
                if found.storage:
                    at = at_operand(found.declaration.statement, "StorageClass", declared(found).message)
                    storages.append((found.storage, at))
            elif facts.opcode_of(name) in VARIABLES:
                variables.append(name)
    return storages, variables


@query
def _built_on(facts: Facts, name: str) -> list[str]:
    """An id, and the types, constants and global variables that are declared from it, however indirectly."""
    found, seen = [name], {name}
    for each in found:
        for user in facts.users(each):
            op = user.op
            if op is not None and user.result and user.result not in seen:
                is_data = op.is_constant or op.name in VARIABLES or op.name == "OpUndef"
                if op.declares_type or (is_data and facts.function_around(user) is None):
                    seen.add(user.result)
                    found.append(user.result)
    return found


def _check(site: _Site, storages: Sequence[tuple[str, Related]], holders: Sequence[str]) -> None:
    if site.name == "VertexId":
        message = "there is no built-in `VertexId`: use `VertexIndex`"
        site.cx.vulkan_error(site.at, "", message, site.definition, code=_STAGE)
    if site.name not in BUILT_INS:
        return
    with suppress(Unknown):
        _check_declaration(site, storages)
        for holder in holders:
            for entry in entry_points_using(site.cx.facts, holder):
                _check_use(site, holder, entry)
        if site.row.models and not models_in_module(site.cx.facts).issubset(site.row.models):
            for name in _built_on(site.cx.facts, site.target):
                for entry in entry_points_using(site.cx.facts, name):
                    _check_stage(site, name, entry)
        if site.row.arrayed_in is not None:
            with Quirk.UNUSED_BUILT_IN(site.cx):
                _check_type(site, site.row.type_rule, site.row.shape, array(site.row.shape))


def _check_declaration(site: _Site, storages: Sequence[tuple[str, Related]]) -> None:
    row = site.row
    if site.member is not None and (not row.may_be_member or not row.storage):
        number = 0 if row.storage else row.storage_rule
        site.fail(site.at, _TYPE, number, f"decorates a {'variable' if row.storage else 'constant'}, not a member")
    if row.arrayed_in is None:
        _check_type(site, row.type_rule, row.shape)
    for storage, at in storages:
        if storage not in row.storage:
            with Quirk.HEAP_STORAGE(site.cx, site.name in HEAPS, opcode_name(at.statement)):
                site.fail(at, _STORAGE, row.storage_rule, f"must be {one_of(row.storage)}, not `{storage}`")
            raise Unknown
    if site.name in _PER_PATCH and _lacks(site, "Patch"):
        site.fail(site.at, _TYPE, "StandaloneSpirv-TessLevelInner-10880", f"needs `Patch` on {site.subject} too")


def _lacks(site: _Site, name: str) -> bool:
    if site.member is None:
        return lacks(site.cx.facts, site.target, name)
    return _no_member_has(site.cx.facts, site.target, name)


@query
def _no_member_has(facts: Facts, struct: str, name: str) -> bool:
    members = built_in_members(facts, facts.type_named(struct))
    return all(lacks(facts, struct, name, member=member) for member in (None, *members))


def _check_type(site: _Site, number: int, *shapes: Shape, use: tuple[str, EntryPoint] | None = None) -> None:
    if not any(shape.fits(site.data) for shape in shapes):
        wanted = f"`{shapes[0].shown}`" + (" (signed or not)" if "i32" in shapes[0].shown else "")
        problem = f"must be {wanted}, but {site.subject} is `{site.data}`"
        site.fail(site.at, _TYPE, number, problem, *(first_use(site.cx.facts, *use) if use else ()))


def _fail_at_use(site: _Site, name: str, entry: EntryPoint, code: str, number: int | str, problem: str) -> NoReturn:
    site.fail((*first_use(site.cx.facts, name, entry), site.at)[0], code, number, problem, entry.related)


def _check_stage(site: _Site, name: str, entry: EntryPoint) -> None:
    row = site.row
    if row.models and entry.model not in row.models:
        allowed = "" if len(row.models) > 6 else f"; it is for {one_of(row.models)}"
        problem = f"cannot be used in `{entry.model}` entry points{allowed}"
        _fail_at_use(site, name, entry, _STAGE, row.model_rule, problem)


def _check_use(site: _Site, holder: str, entry: EntryPoint) -> None:
    facts, row, model = site.cx.facts, site.row, entry.model
    variable = variable_named(facts, holder)
    fail_at_use = partial(_fail_at_use, site, holder, entry)
    _check_stage(site, holder, entry)
    for models, storage, number in row.storage_in:
        if model in models and variable is not None and variable.storage != storage:
            problem = f"must be `{storage}` in `{model}` entry points, not `{variable.storage}`"
            site.fail(variable.at_storage, _STORAGE, number, problem, entry.related, *first_use(facts, holder, entry))
    if row.per_primitive is not None and model == "MeshEXT":
        _check_per_primitive(site, variable, entry, *row.per_primitive)
    elif row.arrayed_in is not None:
        arrayed = [array(row.shape)] if site.member is None and model in row.arrayed_in else []
        _check_type(site, row.type_rule, row.shape, *arrayed, use=(holder, entry))
    if row.capabilities_in is not None:
        models, capabilities, vuid = row.capabilities_in
        if model in models and not facts.has_capability(*capabilities):
            problem = f"needs the capability {one_of(capabilities)} in `{model}` entry points"
            fail_at_use("missing-capability", f"{site.name}-{vuid}", problem)
    if row.mode is not None and lacks_mode(facts, entry.function, row.mode[0]):
        fail_at_use("missing-mode", row.mode[1], f"needs the mode `{row.mode[0]}` on {quote(entry.function)}")
    if row.length_rule:
        _check_length(site, site.data, entry, row.length_rule)


def _check_per_primitive(
    site: _Site, variable: Variable | None, entry: EntryPoint, decoration_rule: int, type_rule: int, length_rule: int
) -> None:
    shape = site.row.shape
    if site.member is None:
        _check_type(site, type_rule, array(shape))
        if site.data.count is None:
            site.fail(site.at, _TYPE, type_rule, f"needs an `OpConstant` length, but {site.subject} is `{site.data}`")
    else:
        _check_type(site, type_rule, shape, array(shape))
        if lacks(site.cx.facts, site.target, "Block"):
            problem = f"can be a member only of a `Block`, which {quote(site.target)} is not"
            site.fail(site.at, _TYPE, type_rule, problem)
    if _lacks(site, "PerPrimitiveEXT"):
        problem = f"needs `PerPrimitiveEXT` on {site.subject} too in a `MeshEXT` entry point"
        site.fail(site.at, _TYPE, decoration_rule, problem, entry.related)
    if variable is not None and variable.data is not None:
        number = length_rule if site.member is None else length_rule + 1
        _check_length(site, variable.data, entry, number, variable.related)


def _check_length(site: _Site, found: Type, entry: EntryPoint, number: int, *related: Related) -> None:
    for mode in modes(site.cx.facts, entry.function).get("OutputPrimitivesEXT", [])[:1]:
        count = mode.operands[2].number
        if found.is_array and found.count not in (None, count):
            problem = f"needs an array of {count}, one for each primitive, but has one of {found.count}"
            site.fail(site.at, _TYPE, number, problem, declared_at(mode), *related)
