"""The indentation and the order of blocks, as spirv-dis gives them.

The indentation is not the depth in the construct tree: every conditional branch indents, with a merge or without.
"""

from itertools import pairwise

from spirv_ls.binary.decoder import Decoded
from spirv_ls.graphs.dominators import depth_first


def arrange(decoded: Decoded, reorder: bool) -> tuple[list[int], list[int]]:
    """The instructions in the order to list them, and for each instruction its steps of indentation."""
    count = len(decoded.shapes)
    order, depths = list(range(count)), [0] * count
    labels: list[int] = []
    for index in range(count + 1):
        opcode = _opcode(decoded, index) if index < count else "OpFunctionEnd"
        if opcode == "OpLabel":
            labels.append(index)
        elif opcode == "OpFunctionEnd" and labels:
            blocks = [range(start, end) for start, end in pairwise([*labels, index])]
            levels, reading_order = _nest(decoded, blocks)
            for number, block in enumerate(blocks):
                level = levels.get(number, 0)
                depths[block.start : block.stop] = [level] + [level + 1] * (len(block) - 1)
            if reorder:
                order[labels[0] : index] = [i for number in reading_order for i in blocks[number]]
            labels = []
    return order, depths


def _nest(decoded: Decoded, blocks: list[range]) -> tuple[dict[int, int], list[int]]:
    """The level of each reachable block, and the blocks in reverse postorder with the unreachable ones last."""
    numbers = {decoded.words[decoded.starts[block.start] + 1]: number for number, block in enumerate(blocks)}
    # The search takes the merge block first, so that it comes last in reverse postorder.
    edges = [[(numbers[to], step) for to, step in _successors(decoded, each)[::-1] if to in numbers] for each in blocks]
    entered, _, finished = depth_first([[target for target, _ in leaving] for leaving in edges])
    levels = {0: 0}
    for block in entered:
        for target, step in edges[block]:
            levels.setdefault(target, levels[block] + step)
    return levels, finished[::-1] + [block for block in range(len(blocks)) if block not in levels]


def _successors(decoded: Decoded, block: range) -> list[tuple[int, int]]:
    """Each label that a block leads to, in reading order, and how much deeper it lies."""
    last = block[-1]
    branch, merge = _opcode(decoded, last), _opcode(decoded, last - 1) if last > block.start else ""
    found: list[tuple[int, int]] = []
    if branch == "OpBranch":
        found = [(_ids(decoded, last)[0], 2 if merge == "OpLoopMerge" else 0)]
    elif branch == "OpBranchConditional" or branch == "OpSwitch":
        found = [(label, 2) for label in _ids(decoded, last)[1:]]
    if merge == "OpLoopMerge":
        found.append((_ids(decoded, last - 1)[1], 1))
    if merge == "OpLoopMerge" or merge == "OpSelectionMerge":
        found.append((_ids(decoded, last - 1)[0], 0))
    return found


def _opcode(decoded: Decoded, index: int) -> str:
    shape = decoded.shapes[index]
    return shape.op.name if shape.op is not None and shape.is_plain else ""


def _ids(decoded: Decoded, index: int) -> list[int]:
    return [decoded.words[decoded.starts[index] + at] for at in decoded.shapes[index].ids]
