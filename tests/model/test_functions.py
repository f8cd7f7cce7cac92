from random import Random

import pytest

from spirv_ls.graphs.constructs import ConstructTree, structural_edges
from spirv_ls.graphs.dominators import Dominators
from spirv_ls.model.functions import block_around, function_around, function_named, functions
from spirv_ls.syntax.scanner import Span
from tests.edits import broken
from tests.support import analyse

TEXT = """\
%declared = OpFunction %void None %fn
OpFunctionEnd
%main = OpFunction %void None %fn
%x = OpFunctionParameter %int
%entry = OpLabel
%r = OpFunctionCall %void %declared
OpBranch %loop
%loop = OpLabel
OpLoopMerge %done %next None
OpBranchConditional %c %body %done
%body = OpLabel
OpSelectionMerge %join None
OpSwitch %x %join 1 %low 2 %low
%low = OpLabel
OpSelectionMerge %fi None
OpBranchConditional %c %then %fi
%then = OpLabel
OpBranch %fi
%fi = OpLabel
OpBranch %join
%join = OpLabel
OpBranch %next
%next = OpLabel
OpBranch %loop
%done = OpLabel
OpReturn
OpFunctionEnd
"""
NESTING = {
    "%entry": "",
    "%loop": "loop %loop",
    "%body": "switch %body, loop %loop",
    "%low": "selection %low, case %low, switch %body, loop %loop",
    "%then": "selection %low, case %low, switch %body, loop %loop",
    "%fi": "case %low, switch %body, loop %loop",
    "%join": "loop %loop",
    "%next": "continue construct %next",
    "%done": "",
}


def blocks_of(module):
    return {block.name: block for block in function_named(module, "%main").blocks}


def nesting(module):
    blocks = blocks_of(module).items()
    return {name: ", ".join(f"{each.kind} {each.entry.name}" for each in block.constructs()) for name, block in blocks}


def test_a_function_has_parameters_calls_and_blocks():
    module = analyse(TEXT)
    declared, main = functions(module)
    assert (declared.entry, list(declared.blocks), declared.last.words) == (None, [], ("OpFunctionEnd",))
    assert [each.name for each in (*main.parameters, *main.calls, main.entry)] == ["%x", "%r", "%entry"]
    assert function_around(module, main.last) == main == main.entry.function
    assert block_around(module, main.parameters[0]) is block_around(module, main.last) is None
    assert function_named(module, "%entry") is None


def test_a_block_has_its_statements_and_neighbours():
    blocks = blocks_of(analyse(TEXT))
    body, entry = blocks["%body"], blocks["%entry"]
    assert body.statements == [body.merge, body.terminator]
    assert (body.header_kind, body.merge_block, body.successors) == ("switch", blocks["%join"], ["%join", "%low"])
    assert (entry.merge, entry.header_kind, entry.merge_block, entry.last) == (None, "", None, entry.terminator)
    assert (entry.is_entry, body.is_entry) == (True, False)
    assert blocks["%loop"].predecessors == ["%entry", "%next"]


def test_a_block_takes_nothing_from_the_next():
    blocks = blocks_of(analyse(TEXT.replace("OpBranch %loop\n%loop", "%loop")))
    assert (blocks["%entry"].merge, blocks["%entry"].terminator, blocks["%entry"].successors) == (None, None, [])


def test_a_merge_block_in_another_function_is_none():
    module = analyse(TEXT.replace("%done = OpLabel", "OpFunctionEnd\n%other = OpFunction\n%done = OpLabel"))
    assert blocks_of(module)["%loop"].merge_block is None


@pytest.mark.parametrize(
    ("whole", "typed"),
    [
        ("", ""),
        ("OpBranch %loop\n%loop", "OpBranch %lo\n%loop"),
        ("OpBranch %loop\n%loop", "%loop"),
        ("%c %body %done", "%c"),
        ("%c %then %fi", "%c %th"),
        ("OpBranch %fi", "OpBran"),
        ("OpReturn\nOpFunctionEnd", ""),
    ],
)
def test_constructs_stay_while_a_branch_is_typed(whole, typed):
    assert nesting(analyse(TEXT.replace(whole, typed))) == NESTING


def test_a_loop_needs_its_merge_block_but_not_its_continue_target():
    assert nesting(analyse(TEXT.replace("%done %next None", "%done")))["%next"] == "loop %loop"
    assert nesting(analyse(TEXT.replace("%done %next None", "%gone %next None")))["%body"] == "switch %body"


def test_constructs_follow_an_edit():
    module = analyse(TEXT, editable=True)
    assert nesting(module) == NESTING
    line = TEXT.split("\n").index("OpSelectionMerge %fi None")
    module.edit(Span(line, 0, line + 1, 0), "")
    assert nesting(module)["%then"] == NESTING["%fi"]


@pytest.mark.parametrize("seed", range(40))
def test_blocks_of_broken_text_hold_their_own_statements(seed):
    module = analyse(broken(Random(seed), TEXT))
    for function in functions(module):
        for block in function.blocks:
            assert all(block_around(module, statement) == block for statement in block.statements)
            assert {block.merge, block.terminator} <= {None, *block.statements}
            assert all(construct.header.function == function for construct in block.constructs())


def test_in_any_graph_a_construct_holds_only_blocks_that_its_entry_dominates():
    for random in map(Random, range(500)):
        nodes = range(random.randint(1, 10))
        successors, declared = ([random.choices(nodes, k=random.randint(0, 2)) for _ in nodes] for _ in range(2))
        dominators = Dominators(structural_edges(successors, declared))
        tree = ConstructTree(successors, declared, set(nodes[::3]), dominators)
        for block in dominators.order:
            construct = tree.inside[block]
            while construct is not None:
                assert dominators.dominates(construct.entry, block)
                construct = construct.outer
