import json
import re
import subprocess
import sys

import pytest

import spirv_ls
from tests.tools import EXAMPLES, ROOT, SPIRV_LS, reference_binary

DOUBLE = (EXAMPLES / "double.spvasm").read_text()
TEXT = """\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpName %S "a \\"name\\""
OpDecorate %S Block
OpMemberDecorate %S 1 Offset 16
OpDecorate %group RelaxedPrecision
%group = OpDecorationGroup
OpGroupDecorate %group %v
OpDecorate %v LinkageAttributes "v" Export
%i16 = OpTypeInt 16 1
%f32 = OpTypeFloat 32
%minus = OpConstant %i16 -2
%three = OpConstant %i16 3
%list = OpTypeArray %f32 %three
%S = OpTypeStruct %i16 %list %missing
%p = OpTypePointer Private %S
%v = OpVariable %p Private
%broken = OpIAd %i16 %minus
"""


def imported_by(code):
    script = f"import sys; before = set(sys.modules); {code}; print(*set(sys.modules) - before)"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()


def test_importing_costs_nothing_and_never_brings_the_protocol():
    assert set(imported_by("import spirv_ls")) - set(imported_by("import typing")) == {"spirv_ls"}
    everything = imported_by("from spirv_ls import *; Builder().diagnostics()")
    assert "spirv_ls.builder" in everything
    assert not [name for name in everything if name.startswith(("pygls", "lsprotocol", "spirv_ls.cli"))]


def test_assemble():
    assert spirv_ls.assemble(DOUBLE) == reference_binary(DOUBLE)
    text = "; Version: 1.0\n%7 = OpTypeVoid"
    flags = ("--target-env", "vulkan1.1", "--preserve-numeric-ids")
    assert spirv_ls.assemble(text, target_env="vulkan1.1", preserve_numeric_ids=True) == reference_binary(text, *flags)


def test_an_error_carries_every_diagnostic():
    with pytest.raises(spirv_ls.SpirvError) as raised:
        spirv_ls.assemble("OpCapability Shadr\n" * 12)
    assert [(found.line, found.column, found.end_column) for found in raised.value.diagnostics] == [
        (line, 14, 19) for line in range(1, 13)
    ]
    assert "1:14: error: `Shadr`" in str(raised.value)
    assert str(raised.value).endswith("and 2 more")


def test_disassemble():
    binary = spirv_ls.assemble(DOUBLE)
    assert spirv_ls.assemble(spirv_ls.disassemble(bytearray(binary))) == binary
    void = spirv_ls.assemble("%x = OpTypeVoid")
    assert spirv_ls.disassemble(void, raw_id=True, header=False, indent=False) == "%1 = OpTypeVoid\n"
    assert "OpUnknown(65535, 1)" in spirv_ls.disassemble(void + b"\xff\xff\x01\x00")
    with pytest.raises(spirv_ls.SpirvError) as raised:
        spirv_ls.disassemble(b"not a module at all, no")
    assert raised.value.diagnostics == spirv_ls.check(b"not a module at all, no") != []


@pytest.mark.parametrize("name", ["m.spvasm", "m.spv"])
def test_check_agrees_with_the_command(name, tmp_path):
    module = TEXT if name == "m.spvasm" else spirv_ls.assemble(TEXT.replace("OpIAd", "OpNot"))
    (tmp_path / name).write_bytes(module.encode() if isinstance(module, str) else module)
    command = [*SPIRV_LS, "check", tmp_path / name, "--format", "json", "--target-env", "vulkan1.3"]
    printed = json.loads(subprocess.run(command, capture_output=True).stdout)
    fields = ("line", "column", "end_line", "end_column", "severity", "code", "message")
    assert [
        {"path": str(tmp_path / name), "related": [note._asdict() for note in found.related]}
        | {field: getattr(found, field) for field in fields}
        for found in spirv_ls.check(module, target_env="vulkan1.3")
    ] == printed
    assert printed


def test_wrong_arguments(tmp_path):
    with pytest.raises(ValueError, match=r"did you mean `vulkan1\.2`"):
        spirv_ls.check("", target_env="vulkan12")
    with pytest.raises(ValueError, match="did you mean `scalar-block-layout`"):
        spirv_ls.check("", options=["scalar_block_layout"])
    with pytest.raises(ValueError, match="holds no"):
        spirv_ls.check("", grammar_dir=tmp_path)
    for function, argument in [("assemble", b""), ("format", b""), ("disassemble", ""), ("parse", tmp_path)]:
        with pytest.raises(TypeError, match="expected"):
            getattr(spirv_ls, function)(argument)


def test_a_private_grammar(tmp_path):
    operands = [{"kind": "IdResult"}, {"kind": "LiteralFloat", "name": "Scale"}]
    core = {"instructions": [{"opname": "OpTypeGadgetACME", "opcode": 60000, "operands": operands}]}
    (tmp_path / "spirv.core.grammar.json").write_text(json.dumps(core))
    b = spirv_ls.Builder(grammar_dir=tmp_path)
    gadget = b.OpTypeGadgetACME(0.25)
    assert spirv_ls.assemble(b.text(), grammar_dir=str(tmp_path)) == b.binary()
    assert "OpTypeGadgetACME 0.25" in spirv_ls.disassemble(b.binary(), grammar_dir=tmp_path)
    assert b.module().definition(gadget).operands == (0.25,)
    assert "OpUnknown(60000, 3)" in spirv_ls.disassemble(b.binary())


def test_definitions_and_uses():
    module = spirv_ls.parse(TEXT)
    assert module.definition("minus") == spirv_ls.Instruction(
        12, "OpConstant", "%minus", "%i16", (-2,), "%minus = OpConstant %i16 -2"
    )
    assert [use.line for use in module.uses("%i16")] == [12, 13, 15, 18]
    assert module.uses("S")[0].operands == ("%S", 'a "name"')
    assert module.definition("missing") is None
    assert module.definition("broken").opcode is None
    assert module.ids[:2] == ["%group", "%i16"]
    assert (module.text, module.version, len(module.instructions())) == (TEXT, "1.6", 18)
    with pytest.raises(KeyError, match="did you mean `%minus`"):
        module.uses("minsu")


def test_types():
    module = spirv_ls.parse(TEXT)
    pointer = module.type_of("v")
    assert (pointer.id, pointer.storage_class, pointer.count, pointer.members) == ("%p", "Private", None, None)
    number, array, missing = pointer.pointee.members
    assert (number.opcode, number.width, number.signed, missing) == ("OpTypeInt", 16, True, None)
    assert (str(array), array.count, array.element) == ("array<f32, 3>", 3, module.type_of("f32"))
    assert module.type_of("group") is None


def test_decorations():
    module = spirv_ls.parse(TEXT)
    assert module.decorations("v") == {"RelaxedPrecision": (), "LinkageAttributes": ("v", "Export")}
    assert [module.decorations("S", member) for member in (None, 0, 1)] == [{"Block": ()}, {}, {"Offset": (16,)}]


def test_the_snippets_of_the_manual(capsys):
    """They run in order, in one namespace. What one prints is in the `text` block after it."""
    manual = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    snippets = re.findall(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", manual, re.DOTALL)
    assert len(snippets) == manual.count("```python") > 0
    namespace = {}
    for code, printed in snippets:
        exec(code, namespace)
        assert capsys.readouterr().out == printed, code
