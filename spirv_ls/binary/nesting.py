"""How deep each block lies in structured control flow, and the order in which blocks read best."""

from __future__ import annotations

from spirv_ls.binary.decoder import Decoded


class Block:
    __slots__ = ("end", "is_reached", "level", "start")

    def __init__(self, start: int, end: int) -> None:
        self.start = start  # among the instructions; its label
        self.end = end
        self.level = -1
        self.is_reached = False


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
            blocks = [Block(start, end) for start, end in zip(labels, [*labels[1:], index], strict=True)]
            reading_order = _nest(decoded, blocks)
            for block in blocks:
                level = max(block.level, 0)
                depths[block.start : block.end] = [level] + [level + 1] * (block.end - block.start - 1)
            if reorder:
                order[labels[0] : index] = [i for block in reading_order for i in range(block.start, block.end)]
            labels = []
    return order, depths


def _nest(decoded: Decoded, blocks: list[Block]) -> list[Block]:
    """Set each block's level. Return the blocks in reverse post-order, the unreachable ones last."""
    by_label = {decoded.words[decoded.starts[block.start] + 1]: block for block in blocks}
    finished: list[Block] = []
    blocks[0].level = 0
    stack = [(blocks[0], False)]
    while stack:
        block, is_leaving = stack.pop()
        if is_leaving:
            finished.append(block)
        elif not block.is_reached:
            block.is_reached = True
            stack.append((block, True))
            successors = [(by_label[label], step) for label, step in _successors(decoded, block) if label in by_label]
            for successor, step in successors[::-1]:
                if successor.level < 0:
                    successor.level = block.level + step
            stack += [(successor, False) for successor, _ in successors]
    return finished[::-1] + [block for block in blocks if not block.is_reached]


def _successors(decoded: Decoded, block: Block) -> list[tuple[int, int]]:
    """Each label that a block leads to, in reading order, and how much deeper it lies."""
    last = block.end - 1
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
