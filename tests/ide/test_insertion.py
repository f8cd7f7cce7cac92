import pytest

from spirv_ls.ide.fixes.enabling import lines_enabling
from spirv_ls.ide.insertion import edited_text, fresh_name, insert_lines
from tests.support import analyse

HEAD = "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
FUNCTION = "%f = OpFunction %void None %fn\nOpFunctionEnd\n"
EXTENSION = 'OpExtension "x"'
BOOL = "%b = OpTypeBool"


def inserted(text, *lines, before=None):
    module = analyse(text)
    user = module.index.definitions[before][0] if before else None
    return edited_text(module.source.lines, insert_lines(module, lines, user))


@pytest.mark.parametrize(
    ("line", "marked"),
    [
        (EXTENSION, "OpCapability Shader\n@\n; the model\nOpMemoryModel Logical GLSL450\n"),
        (EXTENSION, "OpCapability Shader\r\n@\r\nOpMemoryModel Logical GLSL450\r\n"),
        (EXTENSION, "; Version: 1.0\n@\nOpMemoryModel Logical GLSL450\n"),
        (EXTENSION, "\ufeff@\nOpMemoryModel Logical GLSL450\n"),
        (EXTENSION, "OpCapability Shader\nOpCapabilty Int8\n@\nOpMemoryModel Logical GLSL450\n"),
        (EXTENSION, 'OpCapability Shader\n@\nOpMemoryModel Logical GLSL450\nOpExtension "y"\nOpName %a "a"\n'),
        (EXTENSION, 'OpName %a "a"\nOpCapability Int8\nOpCapability Shader\n@\nOpMemoryModel Logical GLSL450\n'),
        ('OpName %b "b"', HEAD + '%s = OpString "a\nb"\n@\n%void = OpTypeVoid\n'),
        (BOOL, HEAD + "%v = OpVariable %p Private\n@\n\nOpLine %s 1 1\n" + FUNCTION),
        ("OpDecorate %b Flat", HEAD + 'OpName %a "a"\n' * 99 + "@\n" + "%v = OpTypeVoid\n" * 50 + FUNCTION),
    ],
)
def test_a_line_goes_at_the_end_of_its_section(line, marked):
    assert inserted(marked.replace("@\r\n", "").replace("@\n", ""), line) == marked.replace("@", line)


def test_a_text_without_a_final_line_end_stays_so():
    assert inserted("OpCapability Shader ; c", EXTENSION, BOOL) == f"OpCapability Shader ; c\n{EXTENSION}\n{BOOL}"
    assert inserted("; c", BOOL) == f"; c\n{BOOL:>25}"


def test_statements_on_one_line_are_parted():
    assert inserted("OpCapability Shader OpName %a !0", EXTENSION) == f"OpCapability Shader\n{EXTENSION}\n OpName %a !0"


def test_a_declaration_goes_above_its_user():
    text = HEAD + "%v = OpTypeVector %b 2\n"
    assert inserted(text, BOOL, before="%v") == f"{HEAD}{BOOL}\n%v = OpTypeVector %b 2\n"


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("               OpCapability Shader\n", "          %b = OpTypeBool\n"),
        ("     OpCapability Shader\n  %void = OpTypeVoid\n     %a = OpTypeEvent\n", "     %b = OpTypeBool\n"),
        ("  OpCapability Shader\n  %void = OpTypeVoid\n", "  %b = OpTypeBool\n"),
        ("\tOpCapability Shader\n", "\t%b = OpTypeBool\n"),
        ("       %void = OpTypeVoid\n" + "%a_name_that_is_long = OpTypeEvent\n" * 2, "          %b = OpTypeBool\n"),
    ],
)
def test_a_line_is_aligned_like_its_neighbours(text, added):
    assert inserted(text, BOOL) == text + added


@pytest.mark.parametrize(
    ("version", "kind", "name", "added"),
    [
        ("1.0", None, "OpSDot", ["OpCapability DotProduct", 'OpExtension "SPV_KHR_integer_dot_product"']),
        ("1.6", None, "OpSDot", ["OpCapability DotProduct"]),
        ("1.6", None, "OpKill", []),
        ("1.0", None, "OpTerminateInvocation", ['OpExtension "SPV_KHR_terminate_invocation"']),
        ("1.0", "StorageClass", "StorageBuffer", ['OpExtension "SPV_KHR_storage_buffer_storage_class"']),
        ("1.6", "Capability", "Int64Atomics", []),
        ("1.6", "BuiltIn", "LaunchIdKHR", ["OpCapability RayTracingKHR", 'OpExtension "SPV_KHR_ray_tracing"']),
    ],
)
def test_enabling_adds_only_what_is_missing(version, kind, name, added):
    module = analyse(f"; Version: {version}\n{HEAD}")
    grammar = module.source.grammar
    item = grammar.kinds[kind].enumerants[name] if kind else grammar.opcodes[name]
    edits = insert_lines(module, lines_enabling(module, item))
    assert edited_text(module.source.lines, edits).splitlines()[2:-1] == added


def test_a_fresh_name_avoids_even_undefined_ids():
    assert fresh_name(analyse("%a = OpTypeVector %a_0 2"), "%a", {"%a_1"}) == "%a_2"
