"""An id is defined before it is used, and on every path to the use."""

from __future__ import annotations

from itertools import filterfalse, islice

from spirv_ls.checking.place import Place
from spirv_ls.model.flow import ask, has_predecessors, is_visible, label_words, predecessors_of
from spirv_ls.model.pointers import forward_pointers
from spirv_ls.rules.framework.registry import place_rule
from spirv_ls.rules.framework.reporting import defined_here
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import opcodes
from spirv_ls.spec.sections import Section, section_of
from spirv_ls.syntax.statement import Related, Statement
from spirv_ls.syntax.wording import one_of, quote

_REFERS_AHEAD = frozenset({"OpTypeForwardPointer", "OpExtInstWithForwardRefsKHR", "OpGraphEntryPointARM"})
_NAMES_A_FUNCTION = opcodes(
    "FunctionCall EnqueueKernel GetKernelNDrangeSubGroupCount GetKernelNDrangeMaxSubGroupSize GetKernelWorkGroupSize "
    "GetKernelPreferredWorkGroupSizeMultiple GetKernelLocalSizeForSubgroupCount GetKernelMaxNumSubgroups "
    "CooperativeMatrixPerElementOpNV CooperativeMatrixReduceNV CooperativeMatrixLoadTensorNV "
    "ConstantFunctionPointerINTEL TaskSequenceCreateALTERA"
)
# In the two older debug sets, the words at which an instruction may refer ahead.
_DEBUG_REFERS_AHEAD = {"DebugFunction": (15,), "DebugTypeComposite": range(13, 1 << 17)}


@place_rule
def visible(place: Place) -> None:
    statement = place.statement
    position, op, terms = statement.position, statement.op, statement.terms
    if op is None or op.name == "OpName" or op.name == "OpDecorate":  # by far the commonest that may refer ahead
        return
    if op.name == "OpPhi":
        _phi(place)
        return
    doubted: set[Statement] | None = None
    for index in range(1 if statement.result is None else 3, len(terms)):
        word = terms[index]
        definition = word.definition
        if definition is None:
            continue
        at = definition.position
        if at < position and (at >= place.block_start or at < place.globals_end):
            continue
        is_in_function = place.entry_start <= at < place.function_end
        if is_in_function and ((at < position and at < place.entry_end) or definition.terms[-1].text == "OpLabel"):
            continue
        doubted = doubted or set()
        if word.rivals is None and definition not in doubted:
            doubted.add(definition)  # each id is reported at its first mention
            _look_closer(place, index, definition)


def _look_closer(place: Place, word: int, definition: Statement) -> None:
    statement, op, name = place.statement, place.statement.op, place.statement.terms[word].text
    if op is None or definition.op is None:
        return
    if (statement.has_raw_words and not _is_result_type(op, word)) or place.has_stray_lines:
        return
    if definition.op.name == "OpLabel":
        if place.bound is None and op.name == "OpExtInst":
            place.error(word, "defined-too-late", f"{quote(name)} is used before it is defined")
        elif word in label_words(statement) and _function_of(place, definition) is not place.bound:
            _other_function(place, word, definition)
        return
    if definition.position >= statement.position:
        if not _may_refer_ahead(place, word, definition):
            problem = "is used in its own definition" if definition is statement else "is used before it is defined"
            place.error(word, "defined-too-late", f"{quote(name)} {problem}", defined_here(definition))
    elif place.label is not None and definition.op.name != "OpFunction":
        _check_path(place, word, definition, place.label.name)


def _is_result_type(op: Opcode, word: int) -> bool:
    return op.has_type and word == op.word_of("IdResultType")


def _may_refer_ahead(place: Place, word: int, definition: Statement) -> bool:
    statement, op = place.statement, place.statement.op
    assert op is not None and definition.op is not None
    if op.name in _REFERS_AHEAD:
        return not _is_result_type(op, word)
    if op.name in ("OpGroupDecorate", "OpGroupMemberDecorate"):
        return word > op.word_of("Decoration Group")
    if section_of(op) is Section.ALIAS_SCOPES:
        return False
    if section_of(op) < Section.DECLARATIONS:
        return op.name != "OpSource" or definition.op.name == "OpString"
    if op.name == "OpExtInst":
        imported = place.facts.definition(statement.operand("Set")) if word > op.word_of("Instruction") else None
        is_old_set = imported is not None and imported.words[3:] in (('"DebugInfo"',), ('"OpenCL.DebugInfo.100"',))
        return is_old_set and word in _DEBUG_REFERS_AHEAD.get(statement.operand("Instruction"), ())
    if op.declares_type:
        announced = forward_pointers(place.facts).get(definition.name)
        return announced is not None and announced.position < statement.position
    return op.name in _NAMES_A_FUNCTION and definition.op.name == "OpFunction" and word > 3


def _function_of(place: Place, definition: Statement) -> Statement | None:
    bound = place.bound_above(definition)
    return bound if bound is not None and bound.result is not None else None


def _check_path(place: Place, word: int, definition: Statement, block: str) -> None:
    """The definition must be global, or dominate `block`."""
    if definition.position < place.globals_end:
        return
    is_local = place.entry_start < definition.position < place.function_end
    function = place.bound if is_local else _function_of(place, definition)
    if function is None or place.bound is None or place.bound.result is None:
        return
    if function is not place.bound:
        _other_function(place, word, definition)
        return
    label = place.label_above(definition)
    if label is None or label.position < function.position:
        return
    if label.name != block and not ask(place.facts, function, is_visible, (label.name, block)):
        name, defining, using = quote(definition.name), quote(label.name), quote(block)
        message = f"{name} is defined in block {defining}, but {using} can be reached without passing through that"
        start = place.label if place.label and place.label.name == block else place.definitions[block][0]
        related = defined_here(definition), Related(start, 0, f"block {using} starts here")
        place.error(word, "not-dominated", message, *related)


def _other_function(place: Place, word: int, definition: Statement) -> None:
    owner = _function_of(place, definition)
    if owner is not None and place.bound is not None and place.bound.result is not None:
        message = f"{quote(definition.name)} belongs to the function {quote(owner.name)}, not to this one"
        related = defined_here(definition), Related(owner, 0, "its function starts here")
        place.error(word, "other-function", message, *related)


def _phi(place: Place) -> None:
    """Each value needs to be defined only by the end of the block that it comes from."""
    statement, terms = place.statement, place.statement.terms
    if place.label is None or place.bound is None or statement.has_raw_words or len(terms) % 2 or len(terms) < 4:
        return
    if (result_type := terms[3].definition) is not None and result_type.position > statement.position:
        message = f"{quote(terms[3].text)} is used before it is defined"
        place.error(3, "defined-too-late", message, defined_here(result_type))
    blocks = tuple([place.label.name if word == 3 else terms[word].text for word in range(3, len(terms), 2)])
    fits = len(blocks) > 1 and ask(place.facts, place.bound, has_predecessors, blocks)
    if not fits and not _explain_parents(place, place.bound, place.label):
        return
    for word in range(4, len(terms), 2):
        value = terms[word].definition
        if value is not None and terms[word].rivals is None and value.op is not None and value.op.has_type:
            _check_path(place, word, value, terms[word + 1].text)


def _explain_parents(place: Place, function: Statement, label: Statement) -> bool:
    """Report how the parents differ from the block's predecessors. Return whether they can be relied on."""
    words, block = place.statement.words, label.name
    predecessors = ask(place.facts, function, predecessors_of, block)
    parents = [place.definitions.get(name, []) for name in words[5::2]]
    if predecessors is None or any(len(found) != 1 or found[0].word(2) != "OpLabel" for found in parents):
        return False
    if not predecessors and label.position < place.entry_end:
        place.error(None, "phi-parents", "`OpPhi` cannot be in the first block, which nothing branches to")
        return False
    seen: set[str] = set()
    is_sound = True
    for word in range(5, len(words), 2):
        if words[word] in seen or words[word] not in predecessors:
            problem = "is already listed" if words[word] in predecessors else f"does not branch to {quote(block)}"
            place.error(word, "phi-parents", f"{quote(words[word])} {problem}")
            is_sound = False
        seen.add(words[word])
    names = list(islice(filterfalse(seen.__contains__, predecessors), 5))
    if names and is_sound:
        listed = one_of(names[:4]).replace(" or ", " and ") + " and more" * (len(names) > 4)
        place.error(None, "phi-parents", f"`OpPhi` needs a value for each block that branches here, and lacks {listed}")
    return is_sound
