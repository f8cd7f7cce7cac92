import pytest

from spirv_ls.syntax.scanner import Span
from tests.rules.extended_calls import call
from tests.support import analyse, check, diagnostics_every_way, module_with

STRINGS = '%name = OpString "a"\n%text = OpString "ab\r\né"\n%more = OpString "cd\nlast"'
NUMBERS = "".join(f"%u{n} = OpConstant %u32 {n}\n" for n in (3, 4, 5, 6))
NUMBERS += "%bits = OpConstant %u32 32\n%special = OpSpecConstant %u32 2\n"
SHADER = """
%none = OpExtInst %void %debug DebugInfoNone
%source = OpExtInst %void %debug DebugSource %name %text
%long = OpExtInst %void %debug DebugSource %name %text
%rest = OpExtInst %void %debug DebugSourceContinued %more
%bare = OpExtInst %void %debug DebugSource %name
%unit = OpExtInst %void %debug DebugCompilationUnit %u1 %u4 %source %u5
%uint = OpExtInst %void %debug DebugTypeBasic %name %bits %u6 %u0
%int = OpExtInst %void %debug DebugTypeBasic %name %bits %u4 %u0
%vector = OpExtInst %void %debug DebugTypeVector %uint %u2
%class = OpExtInst %void %debug DebugTypeComposite %name %u0 %source %u1 %u1 %unit %name %none %u0
%signature = OpExtInst %void %debug DebugTypeFunction %u0 %void
%function = OpExtInst %void %debug DebugFunction %name %signature %source %u1 %u1 %unit %name %u0 %u1
%count = OpExtInst %void %debug DebugLocalVariable %name %uint %source %u1 %u1 %function %u0
%signed = OpExtInst %void %debug DebugLocalVariable %name %int %source %u1 %u1 %function %u0
%lanes = OpExtInst %void %debug DebugLocalVariable %name %vector %source %u1 %u1 %function %u0
%plain = OpExtInst %void %debug DebugExpression
"""
KERNEL = """
%source = OpExtInst %void %debug DebugSource %name %text
%unit = OpExtInst %void %debug DebugCompilationUnit 1 4 %source OpenCL_C
%uint = OpExtInst %void %debug DebugTypeBasic %name %bits Unsigned
%class = OpExtInst %void %debug DebugTypeComposite %name Class %source 1 1 %unit %name %bits None
%union = OpExtInst %void %debug DebugTypeComposite %name Union %source 1 1 %unit %name %bits None
"""


def module(declaration="", body="", imported="NonSemantic.Shader.DebugInfo.101"):
    return module_with(
        f"%cell = OpVariable %p_u32 Function\n{body}",
        head=f'%debug = OpExtInstImport "{imported}"',
        annotations=STRINGS,
        declarations=NUMBERS + (KERNEL if imported.startswith("OpenCL") else SHADER) + declaration,
        functions="%other = OpFunction %void None %procedure\n%start = OpLabel\nOpReturn\nOpFunctionEnd",
    )


def debug(row, message="", code="debug-operand"):
    return call("%debug", f"%void {row}", message, code)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("DebugSource %name", "DebugSource %u1!", "an `OpString` for `File`, but `%u1` is an `OpConstant`"),
        ("DebugSource %name %u1 %u1", "DebugSource %name %u1!", "for `Text`"),
        ("35 %name", "35 %source!", "`DebugSource` needs an `OpString` for `File`, but `%source` is a `DebugSource`"),
        ("DebugTypeQualifier %uint %u0", "DebugTypeQualifier %uint %i0!", "of type `u32`"),
        ("DebugTypePointer %none %u0 %u0", "DebugTypePointer %u32! %u0 %u0", "a debug type"),
        ("DebugTypeFunction %u0 %void %uint", "DebugTypeFunction %u0 %void %void!", "a debug type"),
        ("DebugTypeVector %uint %u4", "DebugTypeVector %uint %u5!", "1 to 4"),
        ("DebugTypeMatrix %vector %u2 %true", "DebugTypeMatrix %uint! %u2 %true", "a `DebugTypeVector`"),
        ("DebugTypeVectorIdEXT %uint %special", "DebugTypeVector %uint %special!", "an `OpConstant`"),
        ("DebugTypeArray %uint %u0 %special", "DebugTypeArray %uint %f0!", "integer constant"),
        ("DebugTypeArray %uint %count", "DebugTypeArray %uint %signed!", "unsigned"),
        ("DebugTypeInheritance %class %u0 %u0 %u0", "DebugTypeInheritance %uint! %u0 %u0 %u0", "DebugTypeComposite"),
        ("DebugLexicalBlock %bare %u0 %u0 %class", "DebugLexicalBlock %bare %u0 %u0 %bare!", "`DebugFunction`"),
        (
            "DebugTypeEnum %name %none %bare %u0 %u0 %unit %u1 %u0 %u0 %name",
            "DebugTypeEnum %name %none %bare %u0 %u0 %unit %u1 %u0 %u0 %u0!",
            "an `OpString` for `Name`",
        ),
        (
            "DebugTypeEnum %name %uint %bare %u0 %u0 %unit %u1 %u0",
            "DebugTypeEnum %name %uint %bare %u0 %u0 %unit %u0! %u0",
            "positive",
        ),
    ],
)
def test_shader_declarations(right, wrong, message):
    check(module(debug(right)))
    check(module(debug(wrong, message)))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("DebugScope %function", "DebugScope %count!", "for `Scope`"),
        ("DebugDeclare %count %cell %plain", "DebugDeclare %count %u0! %plain", "`OpVariable`"),
        ("DebugDeclare %count %cell %plain %i0", "DebugDeclare %count %cell %plain %f0!", "integer"),
        ("DebugValue %count %f0 %plain %signed", "DebugValue %count %f0 %plain %lanes!", "an integer"),
        ("DebugFunctionDefinition %function %main", "DebugFunctionDefinition %function %other!", "that it is in"),
    ],
)
def test_shader_bodies(right, wrong, message):
    check(module(body=debug(right)))
    check(module(body=debug(wrong, message)))


@pytest.mark.parametrize(
    ("right", "wrong", "message", "code"),
    [
        ("DebugTypeVector %uint 4", "DebugTypeVector %uint 0!", "1 to 4", "debug-operand"),
        ("DebugTypeArray %uint %u1", "DebugTypeArray %uint %u0!", "at least 1", "debug-operand"),
        (
            "DebugTypeInheritance %class %class %u0 %u0 None",
            "DebugTypeInheritance %class %union! %u0 %u0 None",
            "neither",
            "debug-operand",
        ),
        ("DebugLexicalBlock %source 2 0 %unit", "DebugLexicalBlock %source 3! 0 %unit", "2 lines", "debug-position"),
    ],
)
def test_kernel_declarations(right, wrong, message, code):
    check(module(debug(right), imported="OpenCL.DebugInfo.100"))
    check(module(debug(wrong, message, code), imported="OpenCL.DebugInfo.100"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("%source %u1 %u2 %u3 %u3", ""),
        ("%bare %u6 %u6 %u0 %u6", ""),
        ("%long %u2 %u3 %u5 %u5", ""),
        ("%source %u0! %u1 %u0 %u0", "count from 1"),
        ("%source %u2 %u1! %u0 %u0", "before it starts"),
        ("%source %u1 %u1 %u2 %u1!", "before it starts"),
        ("%source %u1 %u3! %u0 %u0", "has 2 lines"),
        ("%source %u1 %u2 %u4! %u0", "ends in column 3"),
        ("%long %u1 %u4! %u0 %u0", "has 3 lines"),
        ("%long %u2 %u2 %u0 %u6!", "ends in column 5"),
    ],
)
def test_positions(row, message):
    check(module(body=debug(f"DebugLine {row}", message, "debug-position")))


def test_a_definition_is_in_the_first_block():
    late = debug("DebugFunctionDefinition! %function %main", "first block")
    check(module(body=f"OpBranch %next\n%next = OpLabel\n{late}"))


def test_results_are_void():
    check(module(call("%debug", "%u32! DebugInfoNone", "gives `void`", "debug-operand")))


def test_later_instructions_need_a_later_import():
    late = debug("DebugTypeVectorIdEXT! %uint %u2", "version 101", "import-version")
    check(module(late, imported="NonSemantic.Shader.DebugInfo.100"))


def test_an_instruction_by_number_needs_its_operands():
    assert [found.code for found in diagnostics_every_way(module(debug("35")))] == ["missing-operand"]


def test_a_misspelt_instruction_is_the_only_error():
    text = module().replace("DebugCompilationUnit", "DebugCompilatoinUnit")
    assert [found.code for found in diagnostics_every_way(text)] == ["unknown-instruction"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("DebugSourceContinued %more", "DebugSourceContinued %name"),
        ("DebugTypeFunction %u0 %void", "DebugInfoNone"),
        ("NonSemantic.Shader.DebugInfo.101", "GLSL.std.450"),
    ],
)
def test_shared_verdicts_follow_edits(old, new):
    text = module(body=debug("DebugLine %long %u3 %u3 %u0 %u0")).replace("\r", "")
    edited = analyse(text, editable=True)
    assert edited.diagnostics() == []
    line = text[: text.index(old)].count("\n")
    column = text.split("\n")[line].index(old)
    edited.edit(Span(line, column, line, column + len(old)), new)
    assert edited.diagnostics() == diagnostics_every_way(text.replace(old, new)) != []


def test_an_instruction_by_number_has_its_place():
    assert [found.message for found in diagnostics_every_way(module(body=debug("35 %name")))] == [
        "`DebugSource` belongs before the first function"
    ]
    assert [found.code for found in diagnostics_every_way(module(debug("24")))] == ["section-order"]
    check(module(body=debug("24")))
