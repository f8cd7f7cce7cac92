import pytest

from spirv_ls.ide.fixes.enabling import usable_capabilities
from tests.ide.fixes.support import check_fix, shader, titles
from tests.support import analyse

CLOCK = "%v2 = OpTypeVector %uint 2\n%scope = OpConstant %uint 3"
BUFFER = "%p = OpTypePointer StorageBuffer %uint"
SQRT = "%x = OpExtInst %float %glsl Sqrt %half_way"


def test_a_capability():
    text = shader(head="+OpCapability Int64", declarations="%long = OpTypeInt 64 1")
    check_fix("Add the capability `Int64`", text, automatic=True)


def test_a_capability_brings_its_extension():
    head = '+OpCapability ShaderClockKHR\n+OpExtension "SPV_KHR_shader_clock"'
    text = shader(head=head, declarations=CLOCK, body="%t = OpReadClockKHR %v2 %scope")
    check_fix("Add the capability `ShaderClockKHR`", text, automatic=True)


def test_one_of_several_capabilities_is_a_choice():
    text = shader(head="+OpCapability Float16", declarations="%half = OpTypeFloat 16")
    check_fix("Add the capability `Float16`", text, automatic=False)
    assert titles(shader(declarations="%half = OpTypeFloat 16")) == [
        "Add the capability `Float16`",
        "Add the capability `StorageBuffer16BitAccess`",
    ]


def test_a_capability_that_is_one_way_out_is_a_choice():
    text = shader(
        head="+OpCapability VariablePointers",
        entry="%v",
        declarations="%bool = OpTypeBool\n%p = OpTypePointer Workgroup %uint\n%v = OpVariable %p Workgroup",
        body="%x = OpPtrEqual %bool %v %v",
    )
    check_fix("Add the capability `VariablePointers`", text, automatic=False)


def test_the_capability_for_the_width_in_use():
    text = shader(
        head='+OpCapability AtomicFloat32AddEXT\n+OpExtension "SPV_EXT_shader_atomic_float_add"',
        entry="%v",
        declarations="%p = OpTypePointer Workgroup %float\n%v = OpVariable %p Workgroup\n%none = OpConstant %uint 0",
        body="%x = OpAtomicFAddEXT %float %v %one %none %half_way",
    )
    check_fix("Add the capability `AtomicFloat32AddEXT`", text, automatic=True)


@pytest.mark.parametrize("declaration", ["%e = OpTypeEvent", "%p = OpTypePointer Generic %uint"])
def test_a_shader_is_not_offered_what_vulkan_refuses(declaration):
    assert titles(shader(declarations=declaration), target_env="vulkan1.3") == []


def test_the_memory_model_changes_with_its_capability():
    text = shader(
        head="+OpCapability VulkanMemoryModel",
        names="",
        entry="%v",
        body="%x = OpLoad %uint %v NonPrivatePointer",
        declarations="%p = OpTypePointer Workgroup %uint\n%v = OpVariable %p Workgroup",
    )
    text = text.replace(
        "OpMemoryModel Logical GLSL450", "-OpMemoryModel Logical GLSL450\n+OpMemoryModel Logical Vulkan"
    )
    check_fix("Add the capability `VulkanMemoryModel`, and change to that model", text, automatic=False)


def test_an_extension_or_a_newer_version():
    name, body = "SPV_KHR_non_semantic_info", '%set = OpExtInstImport "NonSemantic.DebugPrintf"'
    check_fix(
        f"Add the extension `{name}`", shader(head=f'+OpExtension "{name}"\n{body}', version="1.0"), automatic=True
    )
    text = "-; Version: 1.0\n+" + shader(declarations=BUFFER, version="1.3")
    check_fix("Change the comment to `; Version: 1.3`", text, automatic=False)


def test_a_version_beyond_the_target_is_not_offered():
    assert not any("Version" in t for t in titles(shader(declarations=BUFFER, version="1.0"), target_env="vulkan1.0"))


@pytest.mark.parametrize(
    ("version", "parts"),
    [
        ("1.3", {"names": "OpDecorate %s BufferBlock", "declarations": "%s = OpTypeStruct %uint"}),
        (
            "1.3",
            {"declarations": "%p = OpTypePointer Private %uint\n%v = OpVariable %p Private", "body": "OpStore %v %one"},
        ),
        (
            "1.5",
            {
                "declarations": "%bool = OpTypeBool\n%c = OpUndef %bool",
                "body": "OpSelectionMerge %end None\nOpBranchConditional %c %end %end\n%end = OpLabel",
            },
        ),
    ],
)
def test_an_error_of_the_assumed_version_offers_the_comment(version, parts):
    check_fix(f"Add the comment `; Version: {version}`", "+" + shader(version=version, **parts), automatic=False)


def test_version_of_a_run_line_is_changed_there():
    text = "-; RUN: spirv-as --target-env spv1.6 %s\n+; RUN: spirv-as --target-env spv1.3 %s\n" + shader(version="1.0")
    check_fix("Assemble for `spv1.3` in the RUN line", text, automatic=False, target_env="vulkan1.1")


def test_the_version_comment_itself():
    check_fix("Change the comment to `; Version: 1.3`", "-;version:1.3\n+" + shader(version="1.3"), automatic=False)
    text = "-; Version: 1.6\n+" + shader(version="1.3")
    check_fix("Change the comment to `; Version: 1.3`", text, automatic=False, target_env="vulkan1.1")


def test_a_capability_that_the_grammar_lacks_is_not_offered():
    assert usable_capabilities(analyse(shader()), ["OfTheFutureEXT", "Int64"]) == ["Int64"]


def test_an_import():
    text = shader(head='+%glsl = OpExtInstImport "GLSL.std.450"', body=SQRT)
    check_fix("Import `GLSL.std.450` as `%glsl`", text, automatic=True)


def test_an_import_brings_its_extension():
    head = '+OpExtension "SPV_KHR_non_semantic_info"\n+%p = OpExtInstImport "NonSemantic.DebugPrintf"'
    text = shader(head=head, names='%s = OpString "here"', body="%x = OpExtInst %void %p DebugPrintf %s", version="1.0")
    check_fix("Import `NonSemantic.DebugPrintf` as `%p`", text, automatic=True)


def test_a_set_is_not_imported_twice():
    text = shader(head='%1 = OpExtInstImport "GLSL.std.450"', body=f"-{SQRT}\n+{SQRT.replace('%glsl', '%1')}")
    check_fix("Change to `%1`", text, automatic=False)
