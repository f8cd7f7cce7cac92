import json
import shutil
from pathlib import Path

import pytest

from spirv_ls.spec.data import GRAMMAR_FOLDER
from tests.cli.support import BINARY, VALID, found, write
from tests.tools import with_links

RESULT = [{"kind": "IdResultType"}, {"kind": "IdResult"}]
CORE = {
    "instructions": [
        {
            "opname": "OpTwiceACME",
            "opcode": 60000,
            "version": "None",
            "capabilities": ["FastACME"],
            "operands": [*RESULT, {"kind": "IdRef"}],
        }
    ],
    "operand_kinds": [
        {"category": "ValueEnum", "kind": "Capability", "enumerants": [{"enumerant": "FastACME", "value": 60001}]}
    ],
}
PRIVATE_SET = {"instructions": [{"opname": "Blend", "opcode": 7, "operands": [{"kind": "IdRef", "name": "x"}]}]}
EXTENDED = VALID.replace("OpMemory", 'OpCapability FastACME\n%acme = OpExtInstImport "ACME_math.2"\nOpMemory').replace(
    "OpReturn", "%a = OpTwiceACME %u32 %one\n%b = OpExtInst %u32 %acme Blend %a\nOpReturn"
)


def grammars(folder, core=CORE):
    return {
        f"{folder}/spirv.core.grammar.json": core if isinstance(core, str) else json.dumps(core),
        f"{folder}/extinst.acme-math.grammar.json": json.dumps(PRIVATE_SET),
    }


@pytest.mark.parametrize("flags", [[], ["--grammar-dir", "p/g"]], ids=["project", "flag"])
def test_every_command_knows_the_private_names(cli, flags):
    write({**grammars("p/g"), "p/s/a.spvasm": EXTENDED, "p/spirv-ls.toml": "" if flags else 'grammar-dir = "g"'})
    assert cli("check", "p", *flags) == (0, b"", "")
    assert cli("as", "p", *flags) == (0, b"", "")
    assert cli("check", "p/s/a.spv", *flags) == (0, b"", "")
    listing = cli("dis", "p", *flags)
    assert listing.status == 0
    assert all(name in listing.text for name in ("FastACME", "OpTwiceACME", " Blend "))
    assert "OpTwiceACME" in cli("refs", "uint_1", "p/s/a.spv", *flags).text


def test_private_instruction_needs_its_capability(cli):
    write({**grammars("g"), "a.spvasm": EXTENDED.replace("OpCapability FastACME\n", "")})
    assert "FastACME" in cli("check", "a.spvasm", "--grammar-dir", "g").text


def test_grammars_stay_with_their_project(cli):
    write({**grammars("p/g"), "p/spirv-ls.toml": 'grammar-dir = "g"', "p/a.spvasm": EXTENDED, "q/a.spvasm": EXTENDED})
    assert {path for path, _, _ in found(cli, "p", "q")} == {"q/a.spvasm"}


def test_whole_khronos_folder_is_taken(cli):
    shutil.copytree(GRAMMAR_FOLDER / "khronos", "g")
    assert cli("as", "-", "--grammar-dir", "g", stdin=VALID.encode()) == (0, BINARY, "")


def test_new_name_for_a_known_value_is_listed_and_the_old_one_still_read(cli):
    kind = {"category": "ValueEnum", "kind": "MemoryModel", "enumerants": [{"enumerant": "Classic", "value": 1}]}
    write(grammars("g", {"operand_kinds": [kind]}))
    assert "Logical Classic" in cli("dis", "-", "--grammar-dir", "g", stdin=BINARY).text
    assert cli("as", "-", "--grammar-dir", "g", stdin=VALID.encode()).output == BINARY


def test_comment_cannot_set_it(cli):
    write({**grammars("g"), "a.spvasm": f"; spirv-ls: grammar-dir=g\n{EXTENDED}"})
    assert {"invalid-setting", "unknown-opcode"} <= {code for _, _, code in found(cli, "a.spvasm")}


@pytest.mark.parametrize("way", ["path", *with_links("folder link", "file link")])
def test_project_cannot_reach_outside_itself(cli, way):
    write(
        {**grammars("g"), "p/a.spvasm": VALID, "p/spirv-ls.toml": f'grammar-dir = "{"../g" if way == "path" else "g"}"'}
    )
    if way == "folder link":
        Path("p/g").symlink_to("../g")
    elif way == "file link":
        Path("p/g").mkdir()
        Path("p/g/spirv.core.grammar.json").symlink_to("../../g/spirv.core.grammar.json")
    done = cli("check", "p")
    assert (done.status, "leads out of" in done.errors) == (2, True)


def instruction(**fields):
    return {"instructions": [{"opname": "OpNewACME", "opcode": 60000, **fields}]}


@pytest.mark.parametrize(
    "core",
    [
        "{",
        "[]",
        "[" * 100_000,
        {"instructions": [{}]},
        {"instructions": 3},
        instruction(opcode="7"),
        instruction(opcode=70000),
        instruction(opname="two words"),
        instruction(version="one"),
        instruction(operands=[{"kind": "Missing"}]),
        instruction(operands=[{"kind": "IdRef", "name": 3}]),
        instruction(operands=[{"kind": "LiteralExtInstInteger"}]),
        instruction(opname="OpName", opcode=5),
        {"operand_kinds": [{"category": "Composite", "kind": "Loop", "bases": ["Loop"]}]},
        {"operand_kinds": [{"category": "ValueEnum", "kind": "Empty"}]},
        {"operand_kinds": [{"category": "Id", "kind": "Capability"}]},
        {"operand_kinds": [{"category": "BitEnum", "kind": "K", "enumerants": [{"enumerant": "A", "value": -1}]}]},
    ],
    ids=range(17),
)
def test_broken_grammar_gets_one_message(cli, core):
    write({**grammars("g", core), "a.spvasm": VALID, "b.spvasm": VALID})
    done = cli("check", ".", "--grammar-dir", "g")
    [message] = done.errors.splitlines()
    assert (done.status, "spirv.core.grammar.json is not a sound grammar" in message) == (2, True)


@pytest.mark.parametrize(("folder", "message"), [("missing", "cannot read"), (".", "holds no")])
def test_folder_without_grammars(cli, folder, message):
    done = cli("dis", "-", "--grammar-dir", folder, stdin=BINARY)
    assert (done.status, message in done.errors) == (2, True)
