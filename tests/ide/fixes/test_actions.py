import pytest

from spirv_ls.binary.listing import Style, disassemble
from spirv_ls.ide.fixes.friendly_names import can_name_on, friendly_names, numbers_matter, renaming_edits
from spirv_ls.ide.fixes.printing import print_value
from spirv_ls.ide.insertion import edited_text
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.steps import finish
from tests.ide.cursor import at_cursor
from tests.ide.fixes.support import shader, sides
from tests.support import analyse, binary_of
from tests.tools import EXAMPLES, reference_complaint

IMPORT = '+%printf = OpExtInstImport "NonSemantic.DebugPrintf"'
PRINT = "+%print_x = OpExtInst %void %printf DebugPrintf %format_x %x"


def check_print(specifier, head=IMPORT, annotations="", **parts):
    before, after = sides(shader(head=head, names=f'+%format_x = OpString "x = {specifier}"\n{annotations}', **parts))
    module, line, column = at_cursor(before)
    printed = edited_text(module.source.lines, print_value(module, line, column).edits)
    assert printed == after.replace("$0", "")
    assert not analyse(printed).diagnostics()
    assert reference_complaint(binary_of(printed), "--target-env", "spv1.6" if annotations else "vulkan1.3") == ""


@pytest.mark.parametrize(
    ("declarations", "specifier"),
    [
        ("%t = OpTypeInt 32 1", "%d"),
        ("%t = OpTypeBool", "%u"),
        ("%t = OpTypeFloat 64", "%f"),
        ("%t = OpTypeVector %float 3", "%v3f"),
        ("%ulong = OpTypeInt 64 0\n%t = OpTypeVector %ulong 2", "%v2lu"),
    ],
)
def test_the_format_follows_the_type(declarations, specifier):
    head = f"OpCapability Int64\nOpCapability Float64\n{IMPORT}"
    check_print(specifier, head, declarations=declarations, body=f"%x = Op$0Undef %t\n{PRINT}")


def test_an_older_module_gets_the_extension():
    head = f'+OpExtension "SPV_KHR_non_semantic_info"\n{IMPORT}'
    check_print("%u", head, body=f"%x$0 = OpNot %uint %one\n{PRINT}", version="1.0")


def test_an_import_that_is_there_is_used():
    check_print("%u", IMPORT[1:], body=f"%x$0 = OpNot %uint %one\n{PRINT}")


def test_a_print_keeps_clear_of_phis_and_merges():
    phis = "OpBranch %b\n%b = OpLabel\n%x$0 = OpPhi %uint %one %entry\n%y = OpPhi %uint %one %entry"
    check_print("%u", body=f"{phis}\n{PRINT}")
    branch = "OpSelectionMerge %end None\nOpSwitch %x$0 %end\n%end = OpLabel"
    check_print("%u", body=f"%x = OpNot %uint %one\nOpNop\n{PRINT}\n{branch}")


def test_a_pointer_is_loaded_after_the_line():
    body = f"%x = OpVariable %p Function\nOpStore %x$0 %one\n+%value_x = OpLoad %uint %x\n{PRINT[:-2]}%value_x"
    check_print("%u", declarations="%p = OpTypePointer Function %uint", body=body)


@pytest.mark.parametrize(
    "parts",
    [
        {"declarations": "%c$0 = OpConstant %uint 2"},
        {"declarations": "%s = OpTypeStruct %uint", "body": "%x$0 = OpUndef %s"},
        {"body": "%x = OpNot %uint %one\n; a comment$0"},
        {"body": "%x$0 = OpNot %nothing %one"},
    ],
)
def test_what_cannot_be_printed(parts):
    assert print_value(*at_cursor(shader(**parts))) is None


def test_the_output_of_a_mesh_shader_is_not_read():
    parts = {"declarations": "%p = OpTypePointer Output %uint\n%x = OpVariable %p Output", "body": "OpStore %x$0 %one"}
    for model, is_offered in (("Fragment", True), ("MeshEXT", False)):
        text = shader(head="OpCapability MeshShadingEXT", entry="%x", model=model, **parts)
        for comment in ("", "; spirv-ls: target-env=spv1.6\n"):
            assert (print_value(*at_cursor(comment + text)) is not None) == is_offered


def test_the_string_goes_above_alias_scopes():
    head = f'OpCapability MemoryAccessAliasingINTEL\nOpExtension "SPV_INTEL_memory_access_aliasing"\n{IMPORT}'
    check_print("%u", head, annotations="%domain = OpAliasDomainDeclINTEL\n", body=f"%x$0 = OpNot %uint %one\n{PRINT}")


def named(text):
    module = analyse(text)
    renamed = edited_text(module.source.lines, finish(renaming_edits(module, finish(friendly_names(module)))))
    assert binary_of(renamed) == binary_of(text)
    return renamed


def test_a_raw_listing_becomes_the_friendly_one():
    binary = binary_of((EXAMPLES / "double.spvasm").read_text())
    raw, friendly = [disassemble(binary, bundled_grammar(), Style(raw_id=raw)).text for raw in (True, False)]
    assert named(raw) == friendly


def test_names_in_the_text_stay_and_are_built_on():
    marked = """\
        -OpName %7 "real"
        +OpName %real_0 "real"
        OpName %real "other"
        OpName %8 "9"
        %real = OpTypeFloat 32
        -%1 = OpTypeVector %real 2 ; %1
        +%v2real_0 = OpTypeVector %real 2 ; %1
        -%7 = OpUndef %1
        +%real_0 = OpUndef %v2real_0
        %8 = OpUndef %real
        %v2real = OpLabel
    """
    before, after = sides(marked.rstrip(" "))
    assert named(before) == after


def test_a_name_does_not_depend_on_how_a_literal_is_written():
    text = "%1 = OpTypeInt 0x20 1\n%2 = OpConstant %1 0xFFFFFFF0\n%3 = OpTypeFloat 32\n%4 = OpConstant %3 1.50\n"
    assert [line.split()[0] for line in named(text).splitlines()] == ["%int", "%int_n16", "%float", "%float_1_5"]


def test_a_broken_line_does_not_stop_the_others():
    assert named("%1 = OpTypeBool\n%2 = OpTypeInt 32\n%3 = OpConstant %2 1\n").startswith("%bool = OpTypeBool\n%2 =")


def test_it_is_offered_where_there_is_a_better_name():
    module = analyse('OpName %3 "x"\n%1 = OpTypeBool\n%b = OpTypeVoid\n%2 = OpLabel\n%3 = OpLabel\n')
    assert [can_name_on(module, line) for line in range(6)] == [True, True, False, False, True, False]


@pytest.mark.parametrize("comment", ["; spirv-ls: preserve-numeric-ids", "; RUN: spirv-as --preserve-numeric-ids %s"])
def test_numbers_that_are_kept_matter(comment):
    assert numbers_matter(analyse(f"{comment}\n%1 = OpTypeBool\n"))
    assert not numbers_matter(analyse("%1 = OpTypeBool\n"))
