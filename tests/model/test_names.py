import pytest

from spirv_ls.model.imports import extended_name, import_of, imported_sets, is_debug, set_named
from spirv_ls.model.names import debug_name, describes, member_names, string_named
from spirv_ls.syntax.id_names import Namer, legal_name
from tests.support import analyse


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('OpName %a "first"\nOpName %a "second"', "first"),
        ('OpName %a ""', ""),
        ('OpName %a\nOpName %a "whole"', "whole"),
        ('OpName %b %a\nOpName %a "own"', "own"),
        ("OpName %a 5", None),
        ('OpName %b "other"', None),
    ],
)
def test_debug_name(text, expected):
    assert debug_name(analyse(text), "%a") == expected


def test_members_are_named_by_the_lines_that_are_whole():
    module = analyse('OpMemberName %s 0x1 "b"\nOpMemberName %s 2\nOpMemberName %s x "c"\nOpMemberName %s 0 "a"')
    assert member_names(module, "%s") == {0: "a", 1: "b"}


def test_a_string_is_read_only_from_a_sound_op_string():
    module = analyse('%a = OpString "x\\"y"\n%b = OpString\n%c = OpString !120\n%d = OpExtInstImport "x"')
    assert [string_named(module.facts, name) for name in ("%a", "%b", "%c", "%d", "%e")] == ['x"y', *[None] * 4]


def test_a_decoration_describes_its_target_but_uses_its_operand():
    [statement] = analyse("OpDecorateId %a AlignmentId %b").source.statements
    assert (describes(statement, "%a"), describes(statement, "%b")) == (True, False)


IMPORTS = '%d = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"\n%p = OpExtInstImport "NonSemantic.DebugPrintf"\n'


@pytest.mark.parametrize(
    ("operands", "called", "debug"),
    [
        ("%d DebugLine", "DebugLine", True),
        ("%d 103", "DebugLine", False),
        ("%d 9999", "9999", False),
        ("%p DebugPrintf", "DebugPrintf", False),
        ("%missing DebugLine", None, False),
        ("%d", None, False),
    ],
)
def test_what_a_statement_calls(operands, called, debug):
    module = analyse(f"{IMPORTS}%r = OpExtInst %void {operands}")
    statement = module.source.statements[-1]
    imported = import_of(module.facts, statement)
    assert (imported and imported.called_by(statement), is_debug(module.facts, statement)) == (called, debug)


def test_a_broken_import_is_an_empty_set():
    module = analyse(f'{IMPORTS}%bad = OpExtInstImport "GLSL"\n%short = OpExtInstImport')
    assert [name for name, _ in imported_sets(module.facts)] == ["%d", "%p"]
    assert set_named(module.facts, "%bad").instructions == {}
    assert extended_name(module.source.statements[0]) == ""


def test_a_name_that_is_taken_gets_the_next_free_suffix():
    namer = Namer()
    assert [namer.take(name) for name in ("a", "a_1", "a", "a", "", "")] == ["a", "a_1", "a_0", "a_2", "0", "1"]


@pytest.mark.parametrize(("name", "legal"), [("a.é", "a___"), ("", "_"), ("010", "_010"), ("9", "9"), ("x" * 257, "7")])
def test_legal_names(name, legal):
    assert legal_name(name, 7, keeps_numbers=False) == legal
