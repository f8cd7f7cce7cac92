"""Each instruction is in its section, and in a function, in its part of a block.

A statement is judged by the one before it, so a run of misplaced statements gives one error, at its start.
"""

from __future__ import annotations

from enum import Enum, auto
from functools import cache
from typing import Final

from spirv_ls.checking.context import Context
from spirv_ls.checking.place import FLOATING, Place
from spirv_ls.model.facts import Facts
from spirv_ls.model.flow import ask, has_body, is_terminated
from spirv_ls.model.imports import extended_name, import_of
from spirv_ls.rules.framework.registry import module_rule, place_rule, rule
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import EXTENDED_OPCODES, LINES, MERGES, TERMINATORS, VARIABLES
from spirv_ls.spec.sections import UNPLACED, Section, section_of
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Remedy, Statement, opcode_name
from spirv_ls.syntax.wording import quote

SECTION_ORDER = "section-order"
BLOCK_ORDER = "block-order"


class Role(Enum):
    GLOBAL = auto()
    FUNCTION = auto()
    PARAMETER = auto()
    LABEL = auto()
    VARIABLE = auto()
    PHI = auto()
    BODY = auto()
    MERGE = auto()
    TERMINATOR = auto()
    END = auto()
    FLOATING = auto()
    GRAPH = auto()
    UNKNOWN = auto()


_ROLES = {
    "OpFunction": Role.FUNCTION,
    "OpFunctionParameter": Role.PARAMETER,
    "OpLabel": Role.LABEL,
    "OpPhi": Role.PHI,
    "OpFunctionEnd": Role.END,
    **dict.fromkeys(VARIABLES, Role.VARIABLE),
    **dict.fromkeys(MERGES, Role.MERGE),
    **dict.fromkeys(TERMINATORS, Role.TERMINATOR),
    **dict.fromkeys(FLOATING, Role.FLOATING),
}
_SECTION_NAMES = {
    Section.MEMORY_MODEL: "the memory model",
    Section.SAMPLER_ADDRESSING: "the sampler addressing mode",
    Section.SOURCES: "strings and sources",
    Section.PROCESSES: "`OpModuleProcessed`",
    Section.ANNOTATIONS: "decorations",
    Section.DECLARATIONS: "types, constants and global variables",
}
_BRANCHES_AFTER = {
    "OpSelectionMerge": ("OpBranchConditional", "OpSwitch"),
    "OpLoopMerge": ("OpBranch", "OpBranchConditional"),
}
_SOURCE_TEXT = ("OpSource", "OpSourceContinued")
_DEBUG_SETS = ("DebugInfo", "OpenCL.DebugInfo.100", "NonSemantic.Shader.DebugInfo")
_DEBUG_IN_FUNCTIONS = (
    *("DebugScope", "DebugNoScope", "DebugDeclare", "DebugValue"),
    *("DebugLine", "DebugNoLine", "DebugFunctionDefinition"),
)
_IN_A_BLOCK = (Role.LABEL, Role.VARIABLE, Role.PHI, Role.BODY)
_MAY_FOLLOW = {
    **dict.fromkeys((Role.BODY, Role.MERGE, Role.TERMINATOR), _IN_A_BLOCK),
    Role.LABEL: (Role.TERMINATOR, Role.FUNCTION, Role.PARAMETER),
    Role.PHI: (Role.LABEL, Role.PHI),
}
_MAY_FOLLOW_OUTSIDE = {Role.PARAMETER: (Role.FUNCTION, Role.PARAMETER), Role.END: (Role.TERMINATOR,)}

# Whether one opcode may follow another whatever else is around them. Most statements need no closer look than this.
_NO: Final = 0
_YES: Final = 1
_WITH_USUAL_OPERANDS: Final = 2
_ASK_THE_ONE_ABOVE: Final = 3
_pairs_in_blocks: Final[dict[Opcode, dict[Opcode, int]]] = {}
_pairs_elsewhere: Final[dict[Opcode, dict[Opcode, int]]] = {}


@cache
def _role_of(op: Opcode) -> Role:
    by_section = {Section.FUNCTIONS: Role.BODY, Section.GRAPHS: Role.GRAPH}
    return _ROLES.get(op.name) or by_section.get(section_of(op), Role.GLOBAL)


def _may_follow(earlier: Opcode, op: Opcode, is_in_block: bool) -> int:
    before, role = _role_of(earlier), _role_of(op)
    if not is_in_block:
        is_same_section = before is role is Role.GLOBAL and section_of(earlier) is section_of(op)
        is_usual = role is Role.FUNCTION or before in _MAY_FOLLOW_OUTSIDE.get(role, ())
        return _YES if is_usual or (is_same_section and op.name != "OpSourceContinued") else _NO
    if role is Role.FLOATING:
        return _WITH_USUAL_OPERANDS if before in _IN_A_BLOCK or before is Role.FLOATING else _NO
    if role is before is Role.VARIABLE:
        return _WITH_USUAL_OPERANDS
    if before is Role.FLOATING and role in (Role.BODY, Role.MERGE, Role.TERMINATOR):
        return _ASK_THE_ONE_ABOVE
    return _YES if op.name in _BRANCHES_AFTER.get(earlier.name, ()) or before in _MAY_FOLLOW.get(role, ()) else _NO


def _is_routine(place: Place, op: Opcode) -> bool:
    is_in_block = place.label is not None and opcode_name(place.bound) == "OpFunction"
    pairs = _pairs_in_blocks if is_in_block else _pairs_elsewhere
    known = pairs.get(op) or pairs.setdefault(op, {})
    earlier, distance = place.above, 1
    while earlier is not None and earlier.op is not None:
        answer = known.get(earlier.op)
        if answer is None:
            answer = known[earlier.op] = _may_follow(earlier.op, op, is_in_block)
        if answer == _YES:
            return distance == 1 or earlier.op.name not in MERGES
        if answer != _ASK_THE_ONE_ABOVE:
            return answer == _WITH_USUAL_OPERANDS and _is_usual_in_blocks(place.statement, op)
        distance += 1
        earlier = place.earlier(distance)
    return False


def _is_usual_in_blocks(statement: Statement, op: Opcode) -> bool:
    if op.name in VARIABLES:
        return statement.operand("StorageClass") == "Function"
    called = extended_name(statement)
    return called in _DEBUG_IN_FUNCTIONS or not (called.startswith("Debug") or called.isdigit())


def _role(statement: Statement) -> Role:
    if statement.op is None:
        return Role.UNKNOWN
    role = _role_of(statement.op)
    if role is Role.VARIABLE and statement.operand("StorageClass") != "Function":
        # One whose storage class cannot be read has its own error, and may be of either sort.
        storage = statement.op.slots[1].kind.enumerants
        return Role.GLOBAL if statement.operand("StorageClass") in storage else Role.UNKNOWN
    return role


def _section(statement: Statement) -> Section:
    assert statement.op is not None
    return min(section_of(statement.op), Section.DECLARATIONS)


def _section_name(section: Section) -> str:
    return _SECTION_NAMES.get(section, section.name.lower().replace("_", " "))


def _at(statement: Statement, message: str) -> Related:
    return Related(statement, statement.opcode_index, message)


@place_rule
def in_order(place: Place) -> None:
    statement, earlier = place.statement, place.above
    if statement.op is not None and not place.is_last and _is_routine(place, statement.op):
        return
    role = _role(statement)
    if role is Role.UNKNOWN or opcode_name(place.bound) == "OpGraphARM" or role is Role.GRAPH:
        _in_graph(place, role)
    elif place.bound is not None and place.bound.op is None:
        return
    elif role is Role.FLOATING:
        _floating(place, earlier)
    else:
        _fixed(place, role)
    if place.is_last and opcode_name(place.bound) == "OpFunction" and not _may_hide_more(statement):
        assert place.bound is not None
        message = f"the text ends inside {quote(place.bound.name)}: it needs an `OpFunctionEnd`"
        place.error(None, BLOCK_ORDER, message, _at(place.bound, "it starts here"))


def _may_hide_more(statement: Statement) -> bool:
    """Raw words, or a botched line, may be any instruction."""
    return statement.has_raw_words or any(statement.words[i][0].isalpha() for i in statement.line_starts[-1:])


def _previous(place: Place) -> tuple[Statement | None, list[Statement]]:
    """The nearest statement above that is not floating, and the floating ones in between."""
    skipped: list[Statement] = []
    while (found := place.earlier(len(skipped) + 1)) is not None and opcode_name(found) in FLOATING:
        skipped.append(found)
    return found, skipped


def _fixed(place: Place, role: Role) -> None:
    previous, skipped = _previous(place)
    before = Role.GLOBAL if previous is None else Role.UNKNOWN if _may_hide_more(previous) else _role(previous)
    name = f"`{place.statement.word(place.statement.opcode_index)}`"
    if before is Role.UNKNOWN or role is Role.FUNCTION:
        return
    if role is Role.GLOBAL:
        _global(place, name, previous, before, skipped)
        return
    bound = place.facts.bound_before(place.statement) if role is Role.END else place.bound
    if bound is None or opcode_name(bound) != "OpFunction":
        if before in (Role.GLOBAL, Role.END, Role.GRAPH) and (bound is None or bound.op is not None):
            what = "a variable in `Function` storage" if role is Role.VARIABLE else name
            place.error(None, SECTION_ORDER, f"{what} belongs inside a function, and none is open here")
    elif previous is not None and before is not Role.GLOBAL:
        _local(place, name, role, previous, skipped, bound)


def _global(place: Place, name: str, previous: Statement | None, before: Role, skipped: list[Statement]) -> None:
    section = _section(place.statement)
    if place.bound is not None:
        if before is not Role.GLOBAL:
            is_variable = "Variable" in name and opcode_name(place.bound) == "OpFunction"
            advice = "; a local variable has the storage class `Function`" if is_variable else ""
            message = f"{name} belongs before the first function, with {_section_name(section)}{advice}"
            place.error(None, SECTION_ORDER, message)
        return
    skipped = [other for other in skipped if opcode_name(other) not in UNPLACED]
    later = skipped[-1] if skipped else previous if before is Role.GLOBAL else None
    if later is not None and _section(later) > section:
        message = f"{name} must come before {_section_name(_section(later))}"
        above = _at(later, f"this `{opcode_name(later)}` is above it")
        place.error(None, SECTION_ORDER, message, above, remedy=Remedy(before_section=_section(later)))
    elif opcode_name(place.statement) == "OpSourceContinued" and opcode_name(previous) not in _SOURCE_TEXT:
        place.error(None, SECTION_ORDER, f"{name} must directly follow the `OpSource` that it continues")


def _local(
    place: Place, name: str, role: Role, previous: Statement, skipped: list[Statement], function: Statement
) -> None:
    before = _role(previous)
    is_in_header = before in (Role.FUNCTION, Role.PARAMETER)
    if role is Role.PARAMETER:
        if not is_in_header:
            place.error(None, BLOCK_ORDER, "parameters come directly after `OpFunction`", _at(function, "it is here"))
    elif role in (Role.LABEL, Role.END):
        label = place.label_above(place.statement)
        is_open = not is_in_header and before is not Role.TERMINATOR and label and label.position > function.position
        if is_open and label and not ask(place.facts, function, is_terminated, label.name):
            message = f"block {quote(label.name)} must end with a branch, a return or the like before this {name}"
            place.error(None, BLOCK_ORDER, message, _at(previous, "this is its last instruction"))
    elif before is Role.TERMINATOR or (is_in_header and place.label is None):
        _outside_block(place, name, previous)
    elif before is Role.MERGE:
        if skipped or opcode_name(place.statement) not in _BRANCHES_AFTER[opcode_name(previous)]:
            branches = "` or `".join(_BRANCHES_AFTER[opcode_name(previous)])
            message = f"`{opcode_name(previous)}` must be directly followed by `{branches}`"
            place.error(None, BLOCK_ORDER, message, _at(previous, "it is here"))
    elif role is Role.PHI:
        if before not in (Role.LABEL, Role.PHI) or not all(_may_lead(place.facts, other) for other in skipped):
            place.error(None, BLOCK_ORDER, "`OpPhi` must come before the other instructions of its block")
    elif role is Role.VARIABLE:
        is_at_start = before in (Role.LABEL, Role.VARIABLE) and all(_may_lead(place.facts, other) for other in skipped)
        if not is_at_start or (before is Role.LABEL and place.statement.position > place.entry_end):
            place.error(None, BLOCK_ORDER, "local variables come first in the first block of their function")


def _outside_block(place: Place, name: str, previous: Statement) -> None:
    why = "the block above has ended" if _role(previous) is Role.TERMINATOR else "no block has started"
    place.error(None, BLOCK_ORDER, f"{name} needs an `OpLabel` before it: {why}", _at(previous, "this is above it"))


def _may_lead(facts: Facts, statement: Statement) -> bool:
    """Whether a floating instruction may stand among a block's phis and variables."""
    if opcode_name(statement) not in EXTENDED_OPCODES:
        return opcode_name(statement) in LINES
    imported = import_of(facts, statement)
    return imported is None or imported.family in _DEBUG_SETS


def _floating(place: Place, earlier: Statement | None) -> None:
    statement = place.statement
    opcode, imported = opcode_name(statement), import_of(place.facts, statement)
    if opcode in LINES or opcode in UNPLACED or (imported is None and opcode in EXTENDED_OPCODES):
        return
    called = imported.called_by(statement) if imported else statement.word(statement.opcode_index)
    name = quote(called)
    is_debug = imported is not None and imported.family in _DEBUG_SETS and called.startswith("Debug")
    is_global_debug = is_debug and called not in _DEBUG_IN_FUNCTIONS
    if opcode_name(place.bound) != "OpFunction":
        is_free = imported is not None and imported.non_semantic and not is_debug
        is_declaration = (is_global_debug or imported is None) and place.bound is None
        is_in_stray_body = earlier is not None and (_role(earlier) in _IN_A_BLOCK or _role(earlier) is Role.UNKNOWN)
        if not (is_free or is_declaration or is_in_stray_body or not called.isidentifier()):
            where = "before the first function" if is_global_debug else "inside a function"
            place.error(None, SECTION_ORDER, f"{name} belongs {where}")
    elif is_global_debug:
        place.error(None, SECTION_ORDER, f"{name} belongs before the first function")
    elif not is_debug and earlier is not None and not _may_hide_more(earlier):
        before = _role(earlier)
        if before is Role.TERMINATOR or (before in (Role.FUNCTION, Role.PARAMETER) and place.label is None):
            _outside_block(place, name, earlier)


_GRAPH_STEPS = {
    "OpGraphARM": 0,
    "OpGraphInputARM": 1,
    "OpExtInst": 2,
    "OpCompositeExtract": 2,
    "OpGraphSetOutputARM": 3,
    "OpGraphEndARM": 4,
}


def _in_graph(place: Place, role: Role) -> None:
    opcode, earlier = opcode_name(place.statement), place.earlier()
    if role is Role.UNKNOWN or (earlier is not None and earlier.op is None):
        return
    bound = place.facts.bound_before(place.statement)
    is_open = opcode_name(bound) == "OpGraphARM"
    if opcode in ("OpGraphARM", "OpGraphEntryPointARM"):
        if is_open or opcode_name(bound) == "OpFunction":
            place.error(None, SECTION_ORDER, f"`{opcode}` cannot stand inside a {'graph' if is_open else 'function'}")
    elif not is_open:
        place.error(None, SECTION_ORDER, f"`{opcode}` belongs inside a graph, and none is open here")
    elif opcode not in _GRAPH_STEPS:
        place.error(None, SECTION_ORDER, f"`{opcode}` cannot stand inside a graph")
    elif _GRAPH_STEPS.get(opcode_name(earlier), 0) > _GRAPH_STEPS[opcode] or (
        opcode == "OpGraphEndARM" and _GRAPH_STEPS.get(opcode_name(earlier), 3) != 3
    ):
        place.error(None, SECTION_ORDER, "a graph has its inputs first, then its operations, then at least one output")
    if place.is_last and opcode_name(place.bound) == "OpGraphARM":
        place.error(None, SECTION_ORDER, "the text ends inside a graph: it needs an `OpGraphEndARM`")


@rule(SECTION_ORDER, "OpFunction")
def function_order(cx: Context, _inst: Instruction) -> None:
    facts = cx.facts
    bound = facts.bound_before(cx.statement)
    if bound is None or bound.op is None:
        return
    if bound.op.name == "OpFunction":
        if not facts.may_hide("OpFunctionEnd"):
            message = f"{quote(bound.name)} needs an `OpFunctionEnd` before the next function starts"
            cx.error(None, message, _at(bound, "it starts here"), code=BLOCK_ORDER)
    elif bound.op.name != "OpFunctionEnd":
        cx.error(None, "functions come before graphs", _at(bound, "a graph is above it"))
    elif not has_body(facts, cx.statement) and (above := facts.function_around(bound)) and has_body(facts, above):
        message = "a function without a body must come before all that have one"
        cx.error(None, message, _at(above, "this one has a body"))


@module_rule("memory-model-count")
def one_memory_model(cx: Context) -> None:
    if cx.facts.lacks("OpMemoryModel") and not cx.facts.may_hide(""):
        cx.error(None, "the module needs an `OpMemoryModel`, such as `OpMemoryModel Logical GLSL450`")
    if cx.facts.declares("BindlessTextureNV") and cx.facts.lacks("OpSamplerImageAddressingModeNV"):
        cx.error(None, "with `BindlessTextureNV`, the module needs an `OpSamplerImageAddressingModeNV`")
    for opcode in ("OpMemoryModel", "OpSamplerImageAddressingModeNV"):
        first, *others = cx.facts.statements(opcode) or [cx.statement]
        for other in others:
            cx.error(_at(other, ""), f"a module has only one `{opcode}`", _at(first, "the first is here"))
