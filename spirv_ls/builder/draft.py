"""A module that is being built. A call adds all of its statements or, if any is refused, none."""

import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

from spirv_ls.binary.container import version_problem
from spirv_ls.builder.checks import Checks
from spirv_ls.builder.errors import Refusal
from spirv_ls.builder.ids import Id
from spirv_ls.builder.layout import Body, Layout
from spirv_ls.builder.operands import Speller
from spirv_ls.model.imports import set_named
from spirv_ls.settings import Settings
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.model import Form, Opcode
from spirv_ls.spec.sections import Section, section_of
from spirv_ls.syntax.id_names import Namer, short_name
from spirv_ls.syntax.statement import Statement
from spirv_ls.syntax.wording import did_you_mean, plural, quote, suggest

Key = tuple[str, ...]

_FIRST_POSITION = 1 << 44  # after the statements that `Checks` starts with
_OWN_OPTIONS = ("name", "result", "members")
_REPEATABLE_TYPES = frozenset(
    {"OpTypeArray", "OpTypeRuntimeArray", "OpTypeNodePayloadArrayAMDX", "OpTypePointer", "OpTypeUntypedPointerKHR"}
)
_SAID_ONCE = (Section.CAPABILITIES, Section.EXTENSIONS, Section.MEMORY_MODEL, Section.NAMES, Section.ANNOTATIONS)


class Sharing(Enum):
    """Whether asking for an instruction again gives the one that was made before."""

    NEVER = auto()
    UNLESS_DECORATED = auto()
    ALWAYS = auto()  # a second one would be invalid, or would say nothing new


@cache
def _sharing_of(op: Opcode) -> Sharing:
    if op.name in ("OpTypeStruct", "OpDecorationGroup", "OpConstantPipeStorage") or "Continued" in op.name:
        return Sharing.NEVER
    if op.name in _REPEATABLE_TYPES or op.name.startswith("OpConstant") or op.name in ("OpString", "OpExtInstImport"):
        return Sharing.UNLESS_DECORATED
    return Sharing.ALWAYS if op.name.startswith("OpType") or section_of(op) in _SAID_ONCE else Sharing.NEVER


def _decorated_by(op: Opcode, operands: list[str]) -> list[str]:
    """The ids that an instruction decorates as a whole."""
    return operands[:1] if op.name.startswith("OpDecorate") else operands[1:] if op.name == "OpGroupDecorate" else []


class _Staged(NamedTuple):
    statement: Statement
    place: Section | Body
    is_indexed: bool


class Draft:
    def __init__(
        self, grammar: Grammar, settings: Settings, check_types: bool, new_id: Callable[[str, Opcode], Id]
    ) -> None:
        self.layout = Layout()
        self.reserved: dict[str, str | None] = {}  # ids that are not defined yet, with the names to give them
        self._grammar = grammar
        self._version = settings.version
        self._new_id = new_id
        self._checks = Checks(grammar, settings, check_types)
        self._speller = Speller(self, self._checks, self._u32)
        self._namer = Namer(first_suffix=1)
        self._position = _FIRST_POSITION
        self._shared: dict[Key, Id | None] = {}
        self._undecorated: dict[str, Key] = {}  # the ids that are shared until they are decorated
        self._handed_out_again: set[str] = set()
        self._named: set[str] = set()
        # Of the call in progress.
        self._staged: list[_Staged] = []
        self._undo: list[Callable[[], object]] = []

    def reserve(self, name: str | None) -> Id:
        if name is not None and not isinstance(name, str):
            raise _not_a_name(name).error()
        reserved = Id(self._fresh_name(name or ""), self)
        self.reserved[reserved._name] = name
        return reserved

    def instructions_of(self, imported: Id) -> Mapping[str, Opcode]:
        return set_named(self._checks.facts, imported._name).instructions

    def _fresh_name(self, wish: str) -> str:
        return "%" + self._namer.take(re.sub("[^A-Za-z0-9_]", "_", wish) if wish else "")

    def call(self, op: Opcode, values: Sequence[object], options: Mapping[str, Any]) -> Id | None:
        try:
            result = self._with_options(op, values, options) if options else self._add(op, values)
        except BaseException as error:
            self._roll_back()
            if isinstance(error, Refusal):
                raise error.error() from None
            raise
        for statement, place, _ in self._staged:
            self.layout.add(statement, place)
        self._staged.clear()
        self._undo.clear()
        return result

    def _roll_back(self) -> None:
        while self._staged:
            statement, _, is_indexed = self._staged.pop()
            if is_indexed:
                self._checks.remove(statement)
        while self._undo:
            self._undo.pop()()

    def _put(self, table: dict[Any, Any], key: object, value: object) -> None:
        table[key] = value
        self._undo.append(lambda: table.pop(key))

    def _pop(self, table: dict[Any, Any], key: object) -> Any:
        value = table.pop(key)
        self._undo.append(lambda: table.update({key: value}))
        return value

    def _mark(self, names: set[str], name: str) -> None:
        if name not in names:
            names.add(name)
            self._undo.append(lambda: names.remove(name))

    # One instruction

    def _add(
        self,
        op: Opcode,
        values: Sequence[object],
        wish: str | None = None,
        result: Id | None = None,
        is_decorated: bool = False,
    ) -> Id | None:
        operands, sharing = self._speller.spell(op, values), _sharing_of(op)
        is_shared = sharing is Sharing.ALWAYS or (sharing is Sharing.UNLESS_DECORATED and not is_decorated)
        key = (op.name, *operands)
        if is_shared and key in self._shared:
            existing = self._shared[key]
            if result is None:
                if existing is not None:
                    self._mark(self._handed_out_again, existing._name)
                return existing
            if sharing is Sharing.ALWAYS:
                raise Refusal("duplicate-type", f"this type is already declared, as {quote(str(existing))}")
            is_shared = False
        if op.has_result and result is None:
            name = self._fresh_name(wish or short_name(op.name, operands))
            self._undo.append(lambda: self._namer.taken.remove(name[1:]))
            result = self._new_id(name, op)
        self._stage(op, key, result)
        for target in _decorated_by(op, operands):
            self._stop_sharing(target)
        if is_shared:
            self._put(self._shared, key, result)
            if result is not None and sharing is Sharing.UNLESS_DECORATED:
                self._put(self._undecorated, result._name, key)
        return result

    def _stage(self, op: Opcode, key: Key, result: Id | None) -> None:
        if problem := version_problem(op, self._version):
            raise Refusal("version-too-old", problem)
        self._position += 1
        name = result._name if result else None
        statement = Statement((name, "=", *key) if name else key, op, name, self._position)
        place = self.layout.place_for(op, statement)
        if isinstance(place, Body):
            statement.position += place.first_position
        # The checks ask only about ids, and about where functions end.
        is_indexed = name is not None or op.name == "OpFunctionEnd"
        if is_indexed:
            self._checks.add(statement)
        self._staged.append(_Staged(statement, place, is_indexed))
        self._checks.check(statement)
        if "ContinuedINTEL" in op.name:  # the validator cannot see such a composite whole
            self._checks.stop_checking_types()

    def _stop_sharing(self, name: str) -> None:
        if name in self._undecorated:
            if name in self._handed_out_again:
                message = (
                    f"{quote(name)} was the result of several calls, so this would decorate it for all of them; "
                    "pass the decoration to the call that declares it, as in `ArrayStride=4`"
                )
                raise Refusal("shared-id", message)
            self._pop(self._shared, self._pop(self._undecorated, name))

    def _u32(self, value: int) -> Id:
        opcodes = self._grammar.opcodes
        constant = self._add(opcodes["OpConstant"], (self._add(opcodes["OpTypeInt"], (32, 0)), value))
        assert constant is not None
        return constant

    # Keyword arguments

    def _with_options(self, op: Opcode, values: Sequence[object], options: Mapping[str, Any]) -> Id | None:
        if not op.has_result:
            raise Refusal("unexpected-result", f"`{op.name}` has no result to name or decorate")
        name, reserved, members = map(options.get, _OWN_OPTIONS)
        if name is not None and not isinstance(name, str):
            raise _not_a_name(name)
        if reserved is not None:
            promised = self._claim(reserved)
            name = promised if name is None else name
        decorations = _chosen(options, _OWN_OPTIONS)
        result = self._add(op, values, name, reserved, bool(decorations))
        assert result is not None
        if reserved is not None and self._staged[-1].place is Section.DECLARATIONS:
            self.layout.has_late_declarations = True
            self._checks.forget_answers()
        if name is not None and result._name not in self._named:
            self._mark(self._named, result._name)
            self._add(self._grammar.opcodes["OpName"], (result, name))
        self._decorate((result,), decorations)
        if members is not None:
            self._describe_members(op, result, len(values), members)
        return result

    def _claim(self, reserved: object) -> str | None:
        if not isinstance(reserved, Id):
            raise Refusal("invalid-operand", f"`result` takes an id from `reserve`, not {type(reserved).__name__}")
        if self._speller.name_of(reserved) not in self.reserved:
            raise Refusal("duplicate-id", f"{quote(reserved._name)} is already defined")
        name: str | None = self._pop(self.reserved, reserved._name)
        return name

    def _describe_members(self, op: Opcode, struct: Id, count: int, members: object) -> None:
        if op.name != "OpTypeStruct":
            raise Refusal("invalid-operand", f"only `OpTypeStruct` takes `members`, not `{op.name}`")
        if not isinstance(members, Sequence) or not all(isinstance(member, Mapping) for member in members):
            raise Refusal("invalid-operand", '`members` takes a list of dicts, such as [{"name": "x", "Offset": 0}]')
        if len(members) != count:
            message = f"the struct has {plural(count, 'member')}, but `members` describes {len(members)}"
            raise Refusal("no-such-member", message)
        for index, member in enumerate(members):
            if member.get("name") is not None:
                self._add(self._grammar.opcodes["OpMemberName"], (struct, index, member["name"]))
            self._decorate((struct, index), _chosen(member, ("name",)))

    def _decorate(self, target: tuple[object, ...], decorations: Mapping[str, object]) -> None:
        known = self._grammar.kinds["Decoration"].enumerants
        for name, value in decorations.items():
            if name not in known:
                hint = did_you_mean(suggest(str(name), known))
                raise Refusal("unknown-enumerant", f"{quote(str(name))} is not a decoration{hint}")
            forms = {slot.kind.form for slot in known[name].parameters}
            opcode = "OpMemberDecorate" if len(target) > 1 else "OpDecorate"
            if Form.ID in forms:
                opcode += "IdEXT" if len(target) > 1 else "Id"
            elif forms == {Form.STRING}:
                opcode += "String"
            parameters = () if value is True else value if isinstance(value, tuple | list) else (value,)
            self._add(self._grammar.opcodes[opcode], (*target, name, *parameters))


def _chosen(options: Mapping[str, object], own: tuple[str, ...]) -> dict[str, object]:
    """The decorations among keyword arguments. False or None leaves one out."""
    return {key: value for key, value in options.items() if key not in own and value is not False and value is not None}


def _not_a_name(name: object) -> Refusal:
    return Refusal("invalid-operand", f"`name` takes a str, not {type(name).__name__}")
