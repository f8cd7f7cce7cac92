"""Puts each statement where it belongs, whatever the order of the calls."""

from collections.abc import Iterator

from spirv_ls.builder.errors import Refusal
from spirv_ls.model.imports import extended_name
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import LINES, VARIABLES
from spirv_ls.spec.sections import ALSO_GLOBAL, Section, section_of
from spirv_ls.syntax.statement import Statement, opcode_name

_OPENING = ("OpFunction", "OpGraphARM")
_CLOSING = ("OpFunctionEnd", "OpGraphEndARM")
# Other debug information is global, wherever it is asked for.
_LOCAL_DEBUG_INFO = frozenset(
    {"DebugScope", "DebugNoScope", "DebugLine", "DebugNoLine", "DebugDeclare", "DebugValue", "DebugFunctionDefinition"}
)
_POSITIONS_PER_BODY = 1 << 48


class Body:
    """A function or a graph. Parameters, variables and phis go to the top of their function or block."""

    def __init__(self, section: Section, first_position: int) -> None:
        self.section = section
        self.first_position = first_position
        self.head: list[Statement] = []
        self.entry: list[Statement] = []  # the first label
        self.variables: list[Statement] = []
        self.code: list[Statement] = []
        self._phis_end = 0

    def add(self, statement: Statement, opcode: str) -> None:
        is_at_top = not self.code and opcode in LINES
        if opcode in _OPENING or opcode == "OpFunctionParameter" or (is_at_top and not self.entry):
            self.head.append(statement)
        elif opcode == "OpLabel" and not self.entry:
            self.entry.append(statement)
        elif opcode in VARIABLES or is_at_top:
            self.variables.append(statement)
        elif opcode == "OpPhi" or (opcode in LINES and self._phis_end == len(self.code)):
            self.code.insert(self._phis_end, statement)
            self._phis_end += 1
        else:
            self.code.append(statement)
            if opcode == "OpLabel":
                self._phis_end = len(self.code)


class Layout:
    def __init__(self) -> None:
        self.has_late_declarations = False  # a reserved id was defined, maybe after its uses
        self._sections: dict[Section, list[Statement]] = {section: [] for section in Section}
        self._bodies: list[Body] = []
        self._open: list[Body] = []  # one function can be written in the middle of another
        self._last: Statement | None = None

    def place_for(self, op: Opcode, statement: Statement) -> Section | Body:
        """Where `add` is to put a statement. Nothing changes until then."""
        section = section_of(op)
        if op.name in _OPENING:
            return Body(section, (len(self._bodies) + 1) * _POSITIONS_PER_BODY)
        if op.name == "OpConstantPipeStorage" and self._open:  # spirv-val takes it only in a block
            return self._open[-1]
        if section < Section.FUNCTIONS or op.name == "OpGraphEntryPointARM":
            return section
        if op.name in VARIABLES:
            if statement.operand("StorageClass") != "Function":
                return Section.DECLARATIONS
        elif op.name in ALSO_GLOBAL and (not self._open or _is_global_debug_info(statement)):
            return Section.DECLARATIONS
        if not self._open:
            raise Refusal("outside-function", f"`{op.name}` belongs in a function, and none is open")
        return self._open[-1]

    def add(self, statement: Statement, place: Section | Body) -> None:
        assert statement.op is not None
        opcode, declarations = statement.op.name, self._sections[Section.DECLARATIONS]
        if isinstance(place, Section):
            self._sections[place].append(statement)
        else:
            if opcode in _OPENING:
                if declarations and declarations[-1] is self._last and opcode_name(self._last) in LINES:
                    place.head.append(declarations.pop())  # an OpLine just before a function describes it
                self._bodies.append(place)
                self._open.append(place)
            place.add(statement, opcode)
            if opcode in _CLOSING:
                self._open.pop()
        self._last = statement

    def statements(self) -> Iterator[Statement]:
        # Functions that are only declared come before those that are defined.
        bodies = sorted(self._bodies, key=lambda body: bool(body.entry))
        declarations, trailing = self._declarations()
        for section, statements in self._sections.items():
            yield from declarations if section is Section.DECLARATIONS else statements
            for body in bodies:
                if body.section is section:
                    yield from (*body.head, *body.entry, *body.variables, *body.code)
            if section is Section.FUNCTIONS:
                yield from trailing

    def _declarations(self) -> tuple[list[Statement], list[Statement]]:
        """Those that go before the functions, and the extended instructions, such as reflection, that refer to one."""
        declarations = self._sections[Section.DECLARATIONS]
        late = {statement.result for body in self._bodies for statement in body.head}
        leading, trailing = [], []
        for statement in _defined_before_use(declarations) if self.has_late_declarations else declarations:
            is_late = opcode_name(statement) == "OpExtInst" and not late.isdisjoint(statement.words)
            if is_late and not _is_global_debug_info(statement):
                late.add(statement.result)
                trailing.append(statement)
            else:
                leading.append(statement)
        return leading, trailing


def _is_global_debug_info(statement: Statement) -> bool:
    name = extended_name(statement)
    return name.startswith("Debug") and name not in _LOCAL_DEBUG_INFO and name not in ("DebugPrintf", "DebugBreak")


def _defined_before_use(declarations: list[Statement]) -> Iterator[Statement]:
    """In the order given, but with each definition moved up before its first use."""
    definitions = {statement.result: statement for statement in declarations if statement.result}
    forward = {s.operand("Pointer Type"): s for s in declarations if opcode_name(s) == "OpTypeForwardPointer"}

    def needs(statement: Statement) -> list[Statement]:
        assert statement.op is not None
        # These may refer to what follows them.
        if statement.op.name.startswith("OpExtInst") or statement.op.name == "OpTypeForwardPointer":
            return []
        promised = forward if statement.op.declares_type else {}
        return [found for word in statement.words[:0:-1] if (found := promised.get(word) or definitions.get(word))]

    started: set[Statement] = set()
    waiting = [(statement, False) for statement in reversed(declarations)]
    while waiting:
        statement, is_ready = waiting.pop()
        if is_ready:
            yield statement
        elif statement not in started:
            started.add(statement)
            waiting.append((statement, True))
            waiting += [(needed, False) for needed in needs(statement) if needed not in started]
