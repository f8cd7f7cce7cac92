import pytest

from tests.rules.extended_calls import call
from tests.support import check, check_fragment, module_with


def reflecting(row, message="", code="reflection-operand", version=5, model="GLCompute"):
    text = module_with(
        head="".join(f'{name} = OpExtInstImport "NonSemantic.ClspvReflection.{version}"\n' for name in ("%a", "%b")),
        annotations=f'OpEntryPoint {model} %main "run"\n'
        + "OpExecutionMode %main LocalSize 1 1 1\n" * (model == "GLCompute")
        + '%run = OpString "run"\n%walk = OpString "walk"',
        functions="%helper = OpFunction %void None %procedure\n%start = OpLabel\nOpReturn\nOpFunctionEnd\n",
    )
    if model == "GLCompute":
        text += "%kernel = OpExtInst %void %a Kernel %main %run\n%foreign = OpExtInst %void %b Kernel %main %run\n"
    return text + "%info = OpExtInst %void %a ArgumentInfo %walk\n" + call("%a", f"%void {row}", message, code)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Kernel %main %run %u1 %u0 %walk", ""),
        ("Kernel %u0! %run", "an `OpFunction`"),
        ("Kernel %helper! %run", "is not one"),
        ("Kernel %main %walk!", "the entry point is named `run`"),
        ("ArgumentUniform %kernel %u0 %u0 %u1 %info", ""),
        ("ArgumentUniform %kernel %u0 %u0 %u1 %u0 %u0", ""),
        ("ArgumentUniform %info! %u0 %u0 %u1", "a `Kernel`"),
        ("ArgumentUniform %foreign! %u0 %u0 %u1", "the same import"),
        ("ArgumentUniform %kernel %u0 %long0! %u1", "for `DescriptorSet`"),
        ("ArgumentUniform %kernel %u0 %u0 %u1 %kernel!", "an `ArgumentInfo`"),
        ("PrintfInfo %u0 %run %u1 %f0!", "of type `u32`"),
        ("ConstantDataUniform %u0 %u0 %u0!", "an `OpString`"),
    ],
)
def test_reflection(row, message):
    check(reflecting(row, message))


def test_a_kernel_is_a_compute_shader():
    check(reflecting("Kernel %main! %run", "not a `Vertex` one", model="Vertex"))


@pytest.mark.parametrize(
    ("row", "version"),
    [("Kernel %main %run %u1!", 5), ("ArgumentPointerUniform! %kernel %u0 %u0 %u0 %u0 %u1", 3)],
)
def test_reflection_versions(row, version):
    check(reflecting(row, f"needs version {version}", "import-version", version - 1))
    check(reflecting(row.replace("!", ""), version=version))


@pytest.mark.parametrize(
    ("name", "marker"),
    [
        ("NonSemantic.Shader.DebugInfo.250", ""),
        ("NonSemantic.Shader.DebugInfo.99", "import-version: 100 or later"),
        ("NonSemantic.Shader.DebugInfo.", "import-version"),
        ("NonSemantic.ClspvReflection.one", "warning import-version: from 1 to 7"),
        ("NonSemantic.Graph.DebugInfo.1", "missing-extension: SPV_ARM_graph"),
    ],
)
def test_import_names(name, marker):
    carets = f";{' ' * 20}{'^' * (len(name) + 2)} {marker}" if marker else ""
    check_fragment(f'%s = OpExtInstImport "{name}"\n{carets}')


def test_printf_takes_a_string_and_anything_else():
    check_fragment("""
        %print = OpExtInstImport "NonSemantic.DebugPrintf"
        %format = OpString "%u"
        %a = OpExtInst %void %print DebugPrintf %format %u1
        %b = OpExtInst %void %print 1 %u1
        ;                             ^^^ debug-operand: an `OpString` for `Format`
    """)


def test_only_non_semantic_instructions_use_their_results():
    check_fragment("""
        %notes = OpExtInstImport "NonSemantic.Notes"
        %glsl = OpExtInstImport "GLSL.std.450"
        OpName %hint "hint"
        %hint = OpExtInst %f32 %notes 1
        %note = OpExtInst %void %notes 2 %hint
        %root = OpExtInst %f32 %glsl Sqrt %hint
        ;                                 ^^^^^ non-semantic-use
    """)


def test_forward_references():
    check_fragment("""
        OpExtension "SPV_KHR_relaxed_extended_instruction"
        %notes = OpExtInstImport "NonSemantic.Notes"
        %glsl = OpExtInstImport "GLSL.std.450"
        %a = OpExtInstWithForwardRefsKHR %void %notes 1 %b
        %b = OpExtInstWithForwardRefsKHR %void %notes 1 %a
        ;    ^^^^^^^^^^^^^^^^^^^^^^^^^^^ forward-references: write `OpExtInst`
        %c = OpExtInstWithForwardRefsKHR %f32 %glsl Sqrt %f0
        ;                                     ^^^^^ forward-references: only for non-semantic sets
    """)


def test_a_line_names_its_file_by_a_string():
    check_fragment("""
        %file = OpString "a.comp"
        OpSource GLSL 450 %file
        OpLine %file 1 1
        OpLine %u1 1 1
        ;      ^^^ debug-operand: needs an `OpString`
    """)
