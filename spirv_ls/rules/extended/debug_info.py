"""OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo: what operands refer to, and positions in the source."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.engine.skeleton import LABELS
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.imports import extended_name, import_of
from spirv_ls.model.names import string_named
from spirv_ls.model.types import Unknown
from spirv_ls.rules.extended import references as r
from spirv_ls.rules.extended.references import STRING, U32, Reference, expect_reference, made, number_in
from spirv_ls.rules.extended.sets import Call, call_named, extended_rule, made_by
from spirv_ls.syntax.instruction import Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import plural, quote

CODE = "debug-operand"
SHADER = "NonSemantic.Shader.DebugInfo"
KERNEL = "OpenCL.DebugInfo.100"
DEBUG_SETS = f"{SHADER} {KERNEL}"

_SPECIALISED = "OpSpecConstant OpSpecConstantOp"
_CONSTANT = made("OpConstant")
_INTEGER = made("OpConstant", "an integer `OpConstant`", lambda t: t.is_int)
_ANY_U32 = made(f"OpConstant {_SPECIALISED}", "a constant of type `u32`", r.is_u32)
_NONE = made("DebugInfoNone")
_SOURCE = made("DebugSource")
_BASIC = made("DebugTypeBasic")
_COMPOSITE = made("DebugTypeComposite")
_VARIABLE = made("DebugGlobalVariable DebugLocalVariable", "a debug variable")
_PARAMETER = made("DebugTypeTemplateParameter DebugTypeTemplateTemplateParameter")
_SCOPE = made("DebugCompilationUnit DebugFunction DebugLexicalBlock DebugTypeComposite")
_TYPE = made(
    "DebugInfoNone DebugTypeBasic DebugTypePointer DebugTypeQualifier DebugTypeArray DebugTypeVector DebugTypedef "
    "DebugTypeFunction DebugTypeEnum DebugTypeComposite DebugTypeMember DebugTypeInheritance DebugTypePtrToMember "
    "DebugTypeTemplate DebugTypeMatrix DebugTypeVectorIdEXT DebugTypeCooperativeMatrixKHR",
    "a debug type",
)
_TYPE_OR_PARAMETER = Reference(_TYPE.wanted, _TYPE.makers | _PARAMETER.makers)
_STORED = made(
    "OpVariable OpConstant OpConstantTrue OpConstantFalse OpConstantComposite OpConstantSampler OpConstantNull "
    f"OpSpecConstantTrue OpSpecConstantFalse OpSpecConstantComposite {_SPECIALISED}",
    "an `OpVariable`, a constant",
)

# By the operand's name in the grammar. A literal in the OpenCL set is a constant's id in the shader set.
_USUAL: dict[str, Reference | None] = {
    **dict.fromkeys(("Name", "Linkage Name", "File", "Text", "Identifier", "Path"), STRING),
    **dict.fromkeys(("Compiler Signature", "Command-line Arguments"), STRING),
    **dict.fromkeys(("Line", "Column", "Scope Line", "Line Start", "Line End", "Column Start", "Column End"), U32),
    **dict.fromkeys(("Version", "DWARF Version", "Language", "Encoding", "FPEncoding", "Flags", "Storage Class"), U32),
    **dict.fromkeys(("Type Qualifier", "Component Count", "Vector Count", "Arg Number", "OpCode", "Operands ..."), U32),
    **dict.fromkeys(("Size", "Offset", "Value"), _CONSTANT),
    **dict.fromkeys(("Base Type", "Underlying Type", "Actual Type"), _TYPE),
    **dict.fromkeys(("Type", "Parameter Types"), _TYPE_OR_PARAMETER),
    **dict.fromkeys(("Parent", "Scope"), _SCOPE),
    **dict.fromkeys(("Inlined At", "Inlined"), made("DebugInlinedAt")),
    **dict.fromkeys(("Function", "Entry Point"), made("DebugFunction")),
    "Source": _SOURCE,
    "Return Type": _TYPE_OR_PARAMETER | made("OpTypeVoid", "`void`"),
    "Members": made("DebugTypeMember DebugFunction DebugTypeInheritance"),
    "Child": _COMPOSITE,
    "Target": made("DebugTypeComposite DebugFunction"),
    "Parameters": _PARAMETER,
    "Static Member Declaration": made("DebugTypeMember"),
    "Declaration": made("DebugFunctionDeclaration"),
    "Local Variable": made("DebugLocalVariable"),
    "Expression": made("DebugExpression"),
    "Definition": made("OpFunction"),
    "Compilation Unit": made("DebugCompilationUnit"),
    "Vector Type": made("DebugTypeVector"),
    "Component Type": _BASIC,
}
_PARTICULAR: dict[str, dict[str, Reference | None]] = {
    "DebugTypeVector": {"Base Type": _BASIC},
    "DebugTypedef": {"Base Type": _BASIC},
    "DebugTypeComposite": {"Size": _CONSTANT | _NONE},
    "DebugTypeMember": {"Parent": _COMPOSITE},
    "DebugTypeInheritance": {"Parent": _COMPOSITE},
    "DebugTypeTemplateParameter": {"Value": _CONSTANT | _NONE},
    "DebugTypeVectorIdEXT": {"Component Count": _ANY_U32},
    "DebugTypeCooperativeMatrixKHR": dict.fromkeys(("Scope", "Rows", "Columns", "Use"), _ANY_U32),
    "DebugGlobalVariable": {"Type": _TYPE, "Variable": _STORED | _NONE, "Flags": None},
    "DebugFunctionDeclaration": {"Type": made("DebugTypeFunction")},
    "DebugFunction": {"Type": made("DebugTypeFunction"), "Function": made("OpFunction") | _NONE},
    "DebugDeclare": {"Variable": made("OpVariable OpFunctionParameter")},
    "DebugValue": {"Value": None},
    "DebugExpression": {"Operands ...": made("DebugOperation")},
}
# Compilers differ in what they give these, and spirv-val takes anything.
_UNCHECKED = frozenset(
    {"DebugTypePtrToMember", "DebugTypeTemplateTemplateParameter", "DebugTypeTemplateParameterPack"}
    | {"DebugInlinedVariable", "DebugLexicalBlockDiscriminator", "DebugMacroDef", "DebugMacroUndef"}
    | {"DebugImportedEntity", "DebugModuleINTEL"}
)
# These have a Source, a Line and a Column.
_DECLARATIONS = (
    "DebugTypedef DebugTypeEnum DebugTypeComposite DebugTypeMember DebugTypeTemplateParameter DebugGlobalVariable "
    "DebugFunctionDeclaration DebugFunction DebugLexicalBlock DebugLocalVariable"
)
_FIRST_VERSIONS = {"DebugTypeVectorIdEXT": 101, "DebugTypeCooperativeMatrixKHR": 101}

_SIGNED, _UNSIGNED = 4, 6  # encodings
_UNION_TAG = 2
_MOST_COMPONENTS = 4
# By name and by number: whether the instruction continues a source, or starts one.
_IS_CONTINUATION = {"DebugSource": False, "35": False, "DebugSourceContinued": True, "102": True}


def operand_named(call: Call, name: str) -> Operand:
    """The argument with that name in the grammar. If it is absent, the rule ends."""
    for operand in call.arguments:
        if operand.slot.name == name:
            return operand
    raise Unknown


@extended_rule(CODE, DEBUG_SETS)
def operands(cx: Context, call: Call) -> None:
    r.expect_void(cx, call)
    if call.name in _FIRST_VERSIONS:
        r.expect_version(cx, call, call.selector, f"`{call.name}`", _FIRST_VERSIONS[call.name])
    if call.name in _UNCHECKED:
        return
    particular = _PARTICULAR.get(call.name, {})
    has_half_a_pair = call.name == "DebugTypeEnum" and len(call.arguments) % 2 == 1
    for operand in call.arguments[:-1] if has_half_a_pair else r.known_arguments(call):
        name = "Name" if r.is_enumerator_name(operand) else operand.slot.name
        reference = particular.get(name, _USUAL.get(name))
        if reference is not None and operand.is_id:
            with suppress(Unknown):
                expect_reference(cx, call, operand, reference, SHADER, KERNEL)


@extended_rule(CODE, DEBUG_SETS, "DebugTypeVector DebugTypeMatrix")
def component_count(cx: Context, call: Call) -> None:
    operand = call.arguments[1]
    count = number_in(cx.facts, operand)
    if not 1 <= count <= _MOST_COMPONENTS:
        cx.error(operand, f"`{call.name}` needs 1 to {_MOST_COMPONENTS} for {r.role(operand)}, not {count}")


@extended_rule(CODE, DEBUG_SETS, "DebugTypeEnum")
def enum_size(cx: Context, call: Call) -> None:
    size = operand_named(call, "Size")
    if cx.facts.opcode_of(size) == "OpConstant" and (not cx.type_of(size).is_int or not number_in(cx.facts, size)):
        cx.error(size, f"an enumeration's size is a positive integer, and {quote(size.text)} is not", *cx.defined(size))


@extended_rule(CODE, DEBUG_SETS, "DebugTypeArray")
def array_lengths(cx: Context, call: Call) -> None:
    is_shader = call.imported.family == SHADER  # in that set, a length of 0 means a runtime array
    makers = f"OpConstant {_SPECIALISED}" if is_shader else "OpConstant"
    constant = made(makers, "a 32- or 64-bit integer constant", lambda t: t.is_int and t.width in (32, 64))
    for length in call.arguments[1:]:
        with suppress(Unknown):
            if expect_reference(cx, call, length, constant | _VARIABLE, SHADER, KERNEL) in _VARIABLE.makers:
                if _basic_type_of(cx.facts, length) not in ((_UNSIGNED, 32), (_UNSIGNED, 64)):
                    message = f"{quote(length.text)} holds an array's length, so it must be 32- or 64-bit and unsigned"
                    cx.error(length, message, *cx.defined(length))
            elif not is_shader and number_in(cx.facts, length) == 0:
                cx.error(length, f"an array's length is at least 1, but {quote(length.text)} is 0", *cx.defined(length))


@extended_rule(CODE, DEBUG_SETS, "DebugValue")
def value_indexes(cx: Context, call: Call) -> None:
    for index in call.arguments[3:]:
        is_variable = expect_reference(cx, call, index, _INTEGER | _VARIABLE, SHADER, KERNEL) in _VARIABLE.makers
        if is_variable and _basic_type_of(cx.facts, index)[0] not in (_SIGNED, _UNSIGNED):
            cx.error(index, f"{quote(index.text)} holds an index, so it must be an integer", *cx.defined(index))


def _basic_type_of(facts: Facts, variable: Operand) -> tuple[int, int]:
    """The encoding and the size of a debug variable, or zeros if its type is not a basic one."""
    debug_type = operand_named(call_named(facts, variable.text), "Type").text
    if made_by(facts, debug_type, SHADER, KERNEL) != "DebugTypeBasic":
        return 0, 0
    _, size, encoding = call_named(facts, debug_type).arguments[:3]
    return number_in(facts, encoding), number_in(facts, size)


@extended_rule(CODE, DEBUG_SETS, "DebugTypeInheritance")
def inheritance(cx: Context, call: Call) -> None:
    for operand in call.arguments:
        if operand.slot.name in ("Child", "Parent"):
            if made_by(cx.facts, operand.text, SHADER, KERNEL) != "DebugTypeComposite":
                return
            tag = operand_named(call_named(cx.facts, operand.text), "Tag")
            if number_in(cx.facts, tag) >= _UNION_TAG:
                message = f"only classes and structures have inheritance, and {quote(operand.text)} is neither"
                cx.error(operand, message, *cx.defined(operand))


@extended_rule(CODE, SHADER, "DebugDeclare")
def declared_indexes(cx: Context, call: Call) -> None:
    for index in call.arguments[3:]:
        if not cx.type_of(index).is_int:
            cx.error(index, f"`DebugDeclare` needs integer scalars for `Indexes`, but {cx.describe(index)}")


@extended_rule(CODE, SHADER, "DebugFunctionDefinition")
def function_definition(cx: Context, call: Call) -> None:
    statement, named = cx.statement, call.arguments[1]
    function = cx.facts.function_around(statement)
    if function is None:
        return
    if cx.facts.opcode_of(named) == "OpFunction" and named.text != function.result:
        message = f"`{call.name}` must name the function that it is in, {quote(function.name)}"
        cx.error(named, message, Related(function, 0, "that function starts here"))
    labels = cx.facts.within(LABELS, function)
    if len(labels) > 1 and labels[1].position < statement.position:
        first = Related(labels[0], 0, "the first block starts here")
        cx.error(call.selector, f"`{call.name}` must be in its function's first block", first)


@extended_rule("debug-position", DEBUG_SETS, _DECLARATIONS)
def declared_at(cx: Context, call: Call) -> None:
    _check_position(cx, *(operand_named(call, name) for name in ("Source", "Line", "Column")))


@extended_rule("debug-position", SHADER, "DebugLine")
def line_range(cx: Context, call: Call) -> None:
    source, first_line, last_line, first_column, last_column = call.arguments[:5]
    start, end, left, right = (number_in(cx.facts, operand) for operand in call.arguments[1:5])
    if start == 0:
        cx.fail(first_line, f"lines count from 1, but {quote(first_line.text)} is 0")
    if end < start:
        cx.fail(last_line, f"this range ends on line {end}, before it starts on line {start}")
    if end == start and right < left:
        cx.fail(last_column, f"this range ends in column {right}, before it starts in column {left}")
    _check_position(cx, source, last_line, last_column)
    _check_position(cx, source, first_line, first_column)


def _check_position(cx: Context, source: Operand, line: Operand, column: Operand) -> None:
    """A line and a column must lie within the embedded source text."""
    row, offset = number_in(cx.facts, line), number_in(cx.facts, column)
    # Finding the continuations reads every extended instruction, so do it only for a position past the first part.
    for is_continued in (False, True):
        widths = _line_widths(cx.facts, source.text, is_continued)
        if widths is None or row <= 0 or (row <= len(widths) and offset <= widths[row - 1]):
            return
    assert widths is not None
    if row > len(widths):
        message = f"there is no line {row}: the text of {quote(source.text)} has {plural(len(widths), 'line')}"
        cx.fail(line, message, *cx.defined(source))
    message = f"there is no column {offset}: line {row} of {quote(source.text)} ends in column {widths[row - 1]}"
    cx.fail(column, message, *cx.defined(source))


@query
def _line_widths(facts: Facts, source: str, is_continued: bool) -> tuple[int, ...] | None:
    """In bytes, with one more for the line's end. None if there is no text, or it cannot be read."""
    try:
        if made_by(facts, source, SHADER, KERNEL) != "DebugSource":
            return None
        parts = [source, *(_continuations(facts).get(source, ()) if is_continued else ())]
        texts = [string_named(facts, operand_named(call_named(facts, part), "Text").text) for part in parts]
    except Unknown:
        return None
    if not all(texts):
        return None
    text = "".join(filter(None, texts)).encode(errors="surrogateescape")
    return tuple(len(line) + 1 for line in text.splitlines())


@query
def _continuations(facts: Facts) -> dict[str, list[str]]:
    """The `DebugSourceContinued` instructions that follow each `DebugSource`."""
    found: dict[str, list[str]] = {}
    parts: list[str] = []
    for statement in facts.statements("OpExtInst"):
        is_continuation = _IS_CONTINUATION.get(extended_name(statement))
        if is_continuation is not None and (imported := import_of(facts, statement)) and imported.family == SHADER:
            if is_continuation:
                parts.append(statement.name)
            else:
                parts = found[statement.name] = []
    return found
