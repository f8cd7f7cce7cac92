import pytest

from spirv_ls.analysis.module import assemble
from spirv_ls.files.sources import decode
from tests.support import analyse
from tests.tools import EXAMPLES

VALID = (EXAMPLES / "double.spvasm").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((decode(VALID.encode(codec)), "UTF-16") for codec in ("utf-16", "utf-16-le", "utf-16-be")),
        (VALID.replace("%", "\x1b[33m%"), "colour codes"),
        ("// Module Version 10000\n\n   Capability Shader\n   MemoryModel Logical GLSL450\n 2: TypeVoid\n", "glslang"),
        ("119734787 65536 393230 2 0\n2 Capability Kernel\n", "llvm-spirv"),
        ("#version 450\nvoid main() {\n  float x = 1.0;\n}\n", "shader source"),
        ("{ 0x07230203, 0x00010000, 0, 1, 0 }", "in hex"),
        ("Some notes\non a bug\nand its cause\n", "should look like"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_one_message_names_the_cause(text, cause):
    module = analyse(text)
    [found] = module.diagnostics()
    assert found.code == "not-assembly"
    assert cause in found.message
    assert assemble(module.source, module.settings) == (None, [found])


@pytest.mark.parametrize(
    "text", ["OpCapabilty Shader", "Op", "!1\n!2\n!3\n!4\n", 'OpSource GLSL 1 %f "\n#version 450\na\nb\n"']
)
def test_a_slip_raw_words_and_embedded_source_are_not_foreign(text):
    assert "not-assembly" not in [found.code for found in analyse(text).diagnostics()]


@pytest.mark.parametrize("text", ["", "; to do\n"])
def test_no_instructions_are_an_error_except_in_the_editor(text):
    assert [found.code for found in analyse(text).diagnostics()] == ["empty-file"]
    assert analyse(text, editable=True).diagnostics() == []
