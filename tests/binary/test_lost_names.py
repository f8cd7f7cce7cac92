import json

from spirv_ls.analysis.modules import Modules
from spirv_ls.binary.editing import OpenBinary
from spirv_ls.ide.insertion import edited_text
from spirv_ls.ide.renaming import storing_names
from spirv_ls.rules import RULES
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import bundled_grammar
from tests.support import binary_of

BINARY = binary_of(
    """OpCapability Linkage
    OpMemoryModel Logical GLSL450
    OpName %flag "flag"
    OpDecorate %block Block
    %flag = OpTypeBool
    %block = OpTypeStruct %flag
    """
)


def renamed(opened, text, old, new):
    opened.expect_renames(opened.parse(text), {old: new})
    return text.replace(old, new)


def test_names_are_stored_in_a_new_or_an_existing_op_name():
    opened = OpenBinary(BINARY, bundled_grammar())
    text = renamed(opened, renamed(opened, opened.text, "%flag", "%on"), "%_struct_2", "%Switch")
    opened = OpenBinary.from_json(json.loads(json.dumps(opened.as_json())), opened.grammar)
    source = opened.parse(text)
    names = opened.lost_names(source)
    assert sorted(names) == ["%Switch", "%on"]

    [module] = Modules(source, RULES, Configuration(), editable=True).modules
    stored = edited_text(source.lines, storing_names(module, names))
    assert opened.lost_names(opened.parse(stored)) == []
    again = OpenBinary(opened.assemble(stored)[0], opened.grammar).text
    assert again.split() == stored.split()
    assert (again.count("OpName"), "; Bound: 3" in again) == (2, True)


def test_name_is_not_lost_if_the_rename_is_undone_or_a_save_has_dropped_it():
    opened = OpenBinary(BINARY, bundled_grammar())
    text = renamed(opened, opened.text, "%_struct_2", "%Switch")
    assert opened.lost_names(opened.parse(opened.text)) == []
    opened.note_saved(opened.parse(text), text)
    assert opened.lost_names(opened.parse(text)) == []
    assert opened.lost_names(opened.parse(renamed(opened, text, "%flag", "%on"))) == ["%on"]
