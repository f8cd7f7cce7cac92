"""What a variable pointer may point to. That depends on everything that can flow into it, across functions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from spirv_ls.checking.context import Context
from spirv_ls.model.access_paths import CHAINS, derived_from, origin, path_in
from spirv_ls.model.composites import holds, is_block_array
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.pointers import held_by, may_vary, pointee_of, restricts_pointers
from spirv_ls.model.types import Type
from spirv_ls.rules.framework.registry import module_rule
from spirv_ls.spec.opcodes import VARIABLES, opcodes
from spirv_ls.syntax.statement import Related, Statement, opcode_name, position_of
from spirv_ls.syntax.wording import quote

_CHOICES = {"OpSelect": "Object 1", "OpPhi": "Variable"}  # with the first operand that may be chosen
_LENGTHS = ("OpArrayLength", "OpUntypedArrayLengthKHR")
_VARYING = opcodes("Select Phi Load ConstantNull FunctionCall PtrAccessChain UntypedPtrAccessChainKHR")


class _Fault(NamedTuple):
    at: Related  # with the message
    related: tuple[Related, ...] = ()


class _Pointer(NamedTuple):
    statement: Statement
    opcode: str
    type: Type


class _Flow:
    """A graph of where pointers flow. A node is a pointer, the result of a function or the content of a variable."""

    def __init__(self, facts: Facts, pointers: dict[str, _Pointer]) -> None:
        self.facts = facts
        self.pointers = pointers
        self.onward: defaultdict[str, list[str]] = defaultdict(list)
        self.backward: defaultdict[str, list[str]] = defaultdict(list)
        for name, pointer in pointers.items():
            for source in self._sources(pointer):
                self._link(source, name)
        for call in facts.statements("OpFunctionCall"):
            self._pass_arguments(call)
        for end in facts.statements("OpReturnValue"):
            if end.operand("Value") in pointers and (function := facts.function_around(end)):
                self._link(end.operand("Value"), function.name)
        if any(pointer.opcode == "OpLoad" for pointer in pointers.values()):
            for store in facts.statements("OpStore"):
                if store.operand("Object") in pointers and (content := self._content(store)):
                    self._link(store.operand("Object"), content)
        self.varying = _spread([name for name, found in pointers.items() if found.opcode in _VARYING], self.onward)

    def _link(self, source: str, target: str) -> None:
        self.onward[source].append(target)
        self.backward[target].append(source)

    def _sources(self, pointer: _Pointer) -> list[str]:
        statement = pointer.statement
        if pointer.opcode in _CHOICES:
            return [word for word in statement.operands_from(_CHOICES[pointer.opcode]) if word in self.pointers]
        if pointer.opcode == "OpLoad":
            source = self._content(statement)
        else:
            source = statement.operand("Function") if pointer.opcode == "OpFunctionCall" else derived_from(statement)
        return [source] if source else []

    def _content(self, access: Statement) -> str:
        """The node for the content of the variable that a load or a store accesses. Empty if that is not known."""
        variable = origin(self.facts, access.operand("Pointer"))
        return f"in {variable.name}" if variable is not None else ""

    def _pass_arguments(self, call: Statement) -> None:
        arguments = call.operands_from("Argument")
        callee = self.facts.definition(call.operand("Function")) if self.pointers.keys() & arguments else None
        if callee is not None and opcode_name(callee) == "OpFunction":
            for argument, parameter in zip(arguments, self.facts.parameters_of(callee), strict=False):
                if argument in self.pointers:
                    self._link(argument, parameter.name)

    def variable_pointers(self) -> list[tuple[str, _Pointer]]:
        return [(name, pointer) for name, pointer in self.pointers.items() if name in self.varying]

    def note(self, name: str, message: str) -> Related:
        return Related(self.pointers[name].statement, 0, message.replace("{}", quote(name), 1))

    def misuse(self, user: Statement, name: str, message: str) -> _Fault:
        return _Fault(Related(user, user.words.index(name), message), (self.note(name, "{} is defined here"),))


def _spread(starts: list[str], edges: Mapping[str, list[str]]) -> dict[str, str]:
    """The nodes that can be reached, each with a start that reaches it."""
    reached, waiting = {start: start for start in starts}, starts[::-1]
    while waiting:
        node = waiting.pop()
        for following in edges.get(node, ()):
            if following not in reached:
                reached[following] = reached[node]
                waiting.append(following)
    return reached


@module_rule("variable-pointer")
def variable_pointers(cx: Context) -> None:
    for fault in _faults(cx.facts):
        cx.error(fault.at, fault.at.message, *fault.related)


@query
def _faults(facts: Facts) -> tuple[_Fault, ...]:
    if not facts.declares("VariablePointersStorageBuffer") or not restricts_pointers(facts) or _is_harmless(facts):
        return ()
    pointers = _pointers(facts)
    if not any(pointer.opcode in _VARYING for pointer in pointers.values()):
        return ()
    flow = _Flow(facts, pointers)
    return (*_whole_objects(flow), *_matrix_parts(flow), *_uses(flow), *_mixed_buffers(flow))


@query
def _is_harmless(facts: Facts) -> bool:
    """Whether the module has no matrix, array length or array of blocks. Then no edit needs the flow to be traced."""
    if not facts.has_capability("VariablePointers") or not all(map(facts.lacks, ("OpTypeMatrix", *_LENGTHS))):
        return False
    arrays = (*facts.statements("OpTypeArray"), *facts.statements("OpTypeRuntimeArray"))
    return not any((found := facts.type_named(array.name)) and is_block_array(facts, found) for array in arrays)


def _pointers(facts: Facts) -> dict[str, _Pointer]:
    """All values of the types that a variable pointer can have, in the order of the text."""
    found = {}
    for declaration in (*facts.statements("OpTypePointer"), *facts.statements("OpTypeUntypedPointerKHR")):
        pointer = facts.type_named(declaration.name)
        for user in facts.users(pointer.name) if pointer is not None and may_vary(facts, pointer) else ():
            if pointer is not None and user.op is not None and facts.type_of(user.name) is pointer:
                found[user] = _Pointer(user, user.op.name, pointer)
    return {user.name: found[user] for user in sorted(found, key=position_of)}


def _whole_objects(flow: _Flow) -> Iterator[_Fault]:
    """Each type or variable is reported once, at the first variable pointer to it."""
    facts, reported = flow.facts, set()
    contents = {name: held_by(facts, pointer.statement) for name, pointer in flow.pointers.items()}
    arrays = [name for name, held in contents.items() if held is not None and is_block_array(facts, held)]
    unmoved = {name: [n for n in targets if not _moves(flow, n)] for name, targets in flow.onward.items()}
    to_array = _spread(arrays, unmoved)
    for name, pointer in flow.variable_pointers():
        pointee = pointee_of(facts, pointer.type)
        culprit = pointer.type.name if pointee is not None else to_array.get(name)
        if culprit is None or culprit in reported:
            continue
        if pointee is None or is_block_array(facts, pointee):
            what = "an array of blocks"
        elif holds(facts, pointee, "OpTypeMatrix"):
            what = "anything that is or contains a matrix"
        else:
            continue
        reported.add(culprit)
        yield _Fault(flow.note(name, f"{{}} is a variable pointer, which cannot point to {what}"))


def _moves(flow: _Flow, name: str) -> bool:
    """Whether it may point to something other than its sources do."""
    pointer = flow.pointers.get(name)
    if pointer is not None and pointer.opcode == "OpLoad":
        return flow.facts.opcode_of(pointer.statement.operand("Pointer")) != "OpVariable"
    return pointer is not None and pointer.opcode in (*CHAINS, "OpRawAccessChainNV")


def _matrix_parts(flow: _Flow) -> Iterator[_Fault]:
    starts = []
    for name, pointer in flow.variable_pointers():
        pointee = pointee_of(flow.facts, pointer.type)
        if pointee is None or pointee.is_float or (pointee.is_vector and all(p.is_float for p in pointee.parts)):
            starts.append(name)
    feeds = _spread(starts, flow.backward)
    for name, pointer in flow.pointers.items():
        if name in feeds and _enters_matrix(flow.facts, pointer.statement):
            at = flow.note(name, "{} points into a matrix, so it cannot become a variable pointer")
            yield _Fault(at, (flow.note(feeds[name], "it reaches the variable pointer {}"),))


def _enters_matrix(facts: Facts, chain: Statement) -> bool:
    """Whether it is an access chain that selects a matrix or a part of one."""
    if opcode_name(chain) == "OpRawAccessChainNV":
        met = [pointee_of(facts, facts.type_of(chain.operand("Base")))]
    else:
        path = path_in(facts, chain) if opcode_name(chain) in CHAINS else None
        met = [*(step.composite for step in path.steps), path.selected] if path else []
    return any(found is not None and found.is_matrix for found in met)


def _uses(flow: _Flow) -> Iterator[_Fault]:
    facts = flow.facts
    for user in (user for opcode in _LENGTHS for user in facts.statements(opcode)):
        name = path.base if (path := path_in(facts, user)) else ""
        if name in flow.varying and name in flow.pointers:
            message = f"`{opcode_name(user)}` cannot take a variable pointer, and {quote(name)} is one"
            yield flow.misuse(user, name, message)
    for name, pointer in flow.variable_pointers():
        for user in facts.users(name) if pointer.type.is_untyped_pointer else ():
            if opcode_name(user) in ("OpLoad", "OpStore") and user.operand("Pointer") == name:
                loaded = user.result_type
                accessed = facts.type_named(loaded) if loaded else facts.type_of(user.operand("Object"))
                if accessed is not None and holds(facts, accessed, "OpTypeMatrix"):
                    message = f"{quote(name)} is a variable pointer, so no matrix can be accessed through it"
                    yield flow.misuse(user, name, message)


def _mixed_buffers(flow: _Flow) -> Iterator[_Fault]:
    if flow.facts.has_capability("VariablePointers"):
        return
    # Each node keeps at most two of the variables that it may point into: enough to report, and it keeps this linear.
    variables = [name for name, pointer in flow.pointers.items() if pointer.opcode in VARIABLES]
    roots: defaultdict[str, list[str]] = defaultdict(list)
    waiting = [(name, name) for name in reversed(variables)]
    while waiting:
        node, root = waiting.pop()
        if len(roots[node]) < 2 and root not in roots[node]:
            roots[node].append(root)
            waiting += [(following, root) for following in flow.onward.get(node, ())]
    reported = set()
    for name, pointer in flow.pointers.items():
        if pointer.opcode in _CHOICES and len(roots[name]) > 1 and (pair := tuple(roots[name])) not in reported:
            reported.add(pair)
            message = f"{{}} may point into {' or '.join(map(quote, pair))}; choosing between buffers needs"
            buffers = tuple(flow.note(root, "{} is defined here") for root in pair)
            yield _Fault(flow.note(name, f"{message} the capability `VariablePointers`"), buffers)
