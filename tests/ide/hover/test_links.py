import re

import pytest

from spirv_ls.ide.hover.page import Page
from spirv_ls.ide.hover.reference import describe_enumerant, describe_extended, describe_opcode, links
from spirv_ls.spec.grammar import SET_FILES, bundled_grammar
from tests.ide.support import hovered

GRAMMAR = bundled_grammar()
UNIFIED = "https://registry.khronos.org/SPIR-V/specs/unified1/"
REGISTRY = "https://github.khronos.org/SPIRV-Registry/"


def link_in(text):
    found = re.search(r"\[Specification\]\((.*)\)$", str(text))
    return found and found[1]


def link_from(describe, *subject):
    describe(page := Page(is_markdown=True), GRAMMAR, *subject)
    return link_in(page)


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("OpLoad", f"{UNIFIED}SPIRV.html#OpLoad"),
        ("OpSDotKHR", f"{UNIFIED}SPIRV.html#OpSDot"),
        ("OpTraceRayKHR", f"{REGISTRY}extensions/KHR/SPV_KHR_ray_tracing.html#OpTraceRayKHR"),
        ("OpConstantSizeOfEXT", f"{REGISTRY}extensions/EXT/SPV_EXT_descriptor_heap.html#OpConstantSizeOfEXT"),
        ("OpAsmINTEL", None),
    ],
)
def test_an_opcode_links_to_where_it_is_described(name, link):
    assert link_from(describe_opcode, GRAMMAR.opcodes[name]) == link


@pytest.mark.parametrize(
    ("name", "anchor"),
    [
        ("StorageClass", "Storage_Class"),
        ("ExecutionModel", "Execution_Model"),
        ("FPEncoding", "FP_Encoding"),
        ("MemoryAccess", "Memory_Operands"),
        ("Scope", "Scope_-id-"),
        ("MemorySemantics", "Memory_Semantics_-id-"),
        ("QuantizationModes", "Quantization_Mode"),
        ("OverflowModes", "Overflow_Mode"),
        ("RayQueryCommittedIntersectionType", "Ray_Query_Committed_Type"),
        ("RayQueryCandidateIntersectionType", "Ray_Query_Candidate_Type"),
        ("CooperativeMatrixReduce", "Cooperative_Matrix_Reduce_Mode"),
        ("NamedMaximumNumberOfRegisters", "Named_Maximum_Number_of_Registers"),
        ("ComponentType", "Cooperative_Vector_Matrix_Component_Type"),
    ],
)
def test_an_enumerant_links_to_the_table_of_its_kind(name, anchor):
    kind = GRAMMAR.kinds[name]
    assert link_from(describe_enumerant, kind, min(kind.by_value.items())[1]) == f"{UNIFIED}SPIRV.html#{anchor}"


@pytest.mark.parametrize(
    ("set_name", "name", "link"),
    [
        ("OpenCL.std", "fma", f"{UNIFIED}OpenCL.ExtendedInstructionSet.100.html#fma"),
        ("GLSL.std.450", "FAbs", f"{UNIFIED}GLSL.std.450.html#:~:text=FAbs"),
        ("GLSL.std.450", "Degrees", f"{UNIFIED}GLSL.std.450.html#:~:text=Degrees,-Converts"),
        (
            "NonSemantic.Shader.DebugInfo.100",
            "DebugLine",
            f"{REGISTRY}nonsemantic/NonSemantic.Shader.DebugInfo.html#DebugLine",
        ),
        ("NonSemantic.ClspvReflection.5", "Kernel", f"{REGISTRY}nonsemantic/NonSemantic.ClspvReflection.html#Kernel"),
        ("SPV_AMD_gcn_shader", "TimeAMD", f"{REGISTRY}extensions/AMD/SPV_AMD_gcn_shader.html#_timeamd"),
        ("OpenCL.DebugInfo.100", "DebugModuleINTEL", None),
    ],
)
def test_an_extended_instruction_links_to_its_entry(set_name, name, link):
    imported = GRAMMAR.instruction_set(set_name)
    assert link_from(describe_extended, imported, imported.instructions[name]) == link


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("SPV_KHR_non_semantic_info", "KHR/SPV_KHR_non_semantic_info"),
        ("SPV_AMDX_shader_enqueue", "AMD/SPV_AMDX_shader_enqueue"),
        ("SPV_NVX_multiview_per_view_attributes", "NVX/SPV_NVX_multiview_per_view_attributes"),
        ("SPV_INTEL_fpga_reg", "ALTERA/SPV_ALTERA_fpga_reg"),
        ("SPV_INTEL_function_pointers", None),
        ("SPV_KHR_made_up", None),
    ],
)
def test_an_extension_links_to_its_page_if_it_has_one(name, page):
    said = hovered(f'OpExtension $0"{name}"', is_markdown=True)
    assert link_in(said) == (page and f"{REGISTRY}extensions/{page}.html")


def test_the_links_are_those_of_the_bundled_grammars():
    """If this fails after a change of grammars, run `scripts/specification_links.py --update`."""
    opcodes = {op.name for op in GRAMMAR.opcodes.values()}
    assert links()["core"].keys() <= opcodes
    unpublished = opcodes - links()["core"].keys()
    assert all(name.endswith("INTEL") or name.startswith("OpImageSparseSampleProj") for name in unpublished)
    assert links()["kinds"].keys() == {name for name, kind in GRAMMAR.kinds.items() if kind.enumerants}
    for name in links().keys() & SET_FILES.keys():
        unpublished = GRAMMAR.instruction_set(name).instructions.keys() ^ links()[name].keys()
        assert unpublished <= {"IMix", "DebugModuleINTEL"}
