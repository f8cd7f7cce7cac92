"""What is listed can be read back, and all else is refused."""

import struct

import pytest

import spirv_ls
from spirv_ls.binary.container import LARGEST_BINARY, LARGEST_TEXT, TooLarge
from spirv_ls.binary.editing import OpenBinary
from spirv_ls.cli.main import run
from spirv_ls.spec.grammar import bundled_grammar
from tests.support import binary_of

SMALL = binary_of("OpCapability Shader")
LARGE = SMALL.ljust(LARGEST_BINARY + 4, b"\0")


def wordy(structs, string=""):
    """A small binary in which each struct lists to a hundredth of the limit, less a little."""
    members = " %a" * (LARGEST_TEXT // 100 // 252 - 1)
    head = f'OpSourceExtension "{string}"\nOpName %a "{"a" * 250}"\n%a = OpTypeBool\n'
    return binary_of(head + "".join(f"%s{number} = OpTypeStruct{members}\n" for number in range(structs)))


def test_a_listing_of_just_the_limit_assembles_and_one_byte_more_is_refused(tmp_path):
    room = LARGEST_TEXT - len(spirv_ls.disassemble(wordy(100)))
    binary, text, again = wordy(100, "x" * room), tmp_path / "a.spvasm", tmp_path / "again.spv"
    (tmp_path / "a.spv").write_bytes(binary)
    assert run(["dis", str(tmp_path / "a.spv"), "-o", str(text)]) == run(["as", str(text), "-o", str(again)]) == 0
    assert (text.stat().st_size, again.read_bytes()) == (LARGEST_TEXT, binary)
    text.unlink()
    with pytest.raises(spirv_ls.SpirvError, match="listing is larger than 100 MB"):
        spirv_ls.disassemble(wordy(100, "x" * (room - 1) + "é"))


def test_the_advised_style_lists_a_binary_whose_names_are_too_long():
    binary = wordy(101)
    assert "--raw-id --no-indent" in spirv_ls.check(binary)[0].message
    assert spirv_ls.assemble(spirv_ls.disassemble(binary, raw_id=True, indent=False)) == binary


def test_indentation_counts():
    headers = [f"%h{n} = OpLabel\nOpBranchConditional %c %h{n + 1} %h{n + 1}\n" for n in range(1024)]
    binary = binary_of("".join(headers) + "%h1024 = OpLabel\n" + "OpNop\n" * 25_000)
    assert len(spirv_ls.disassemble(binary)) < LARGEST_TEXT / 100
    with pytest.raises(spirv_ls.SpirvError, match="listing is larger"):
        spirv_ls.disassemble(binary, nested_indent=True)


def test_a_binary_of_just_the_limit_is_read():
    assert [found.code for found in spirv_ls.check(LARGE[:LARGEST_BINARY])] == ["truncated-binary"]


@pytest.mark.parametrize("command", [["dis"], ["dis", "-o", "a.spvasm"], ["check"], ["refs", "1"], ["cfg"]])
def test_commands_refuse_a_large_binary(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.spv").write_bytes(LARGE)
    assert run([*command, "a.spv"]) != 0
    assert "the binary is larger than 25 MB" in "".join(capsys.readouterr())
    assert [path.name for path in tmp_path.iterdir()] == ["a.spv"]


def test_the_library_refuses_what_is_too_large():
    text = " " * (LARGEST_TEXT + 1)
    for function in (spirv_ls.assemble, spirv_ls.format, spirv_ls.split, spirv_ls.parse):
        with pytest.raises(spirv_ls.SpirvError, match="the text is larger than 100 MB"):
            function(text)
    for function in (spirv_ls.disassemble, spirv_ls.parse):
        with pytest.raises(spirv_ls.SpirvError, match="the binary is larger than 25 MB"):
            function(LARGE)
    assert [found.code for found in spirv_ls.check(text) + spirv_ls.check(LARGE)] == ["file-too-large"] * 2


def test_an_opened_binary_is_not_saved_too_large_to_open_again():
    opened = OpenBinary(LARGE[: LARGEST_BINARY - 4], bundled_grammar())
    assert opened.assemble(opened.text + "OpNop")[0][len(SMALL) :][:4] == struct.pack("<I", 1 << 16)
    with pytest.raises(TooLarge, match="the binary is larger"):
        opened.assemble(opened.text + "OpNop OpNop")
