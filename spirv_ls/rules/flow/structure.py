"""Structured control flow.

The construct tree gives each block's innermost construct, and then each edge is judged by itself. A function's first
fault ends the check, since the constructs after it mean little.
"""

from __future__ import annotations

from typing import NoReturn

from spirv_ls.checking.context import Context
from spirv_ls.graphs.constructs import CASE, CONTINUE, LOOP, SWITCH, Construct, structural_edges
from spirv_ls.graphs.dominators import Dominators, reverse_postorder
from spirv_ls.model.flow import Flow, label_words
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import one_of, quote

CODE = "structured-flow"
_ROLES = ("merge block", "continue target")  # of the labels in a merge instruction


def label_of(flow: Flow, block: int) -> Related:
    return Related(flow.labels[block], 0, f"block {quote(flow.name(block))} starts here")


def branch_to(flow: Flow, block: int, target: int) -> Related:
    terminator = flow.terminators[block]
    assert terminator is not None
    word = label_words(terminator)[flow.successors[block].index(target)]
    return Related(terminator, word, f"{quote(flow.name(block))} branches to {quote(flow.name(target))} here")


class Structure:
    def __init__(self, cx: Context, flow: Flow, deepest: int) -> None:
        self._cx = cx
        self._deepest = deepest
        self._flow = flow
        self._edges = structural_edges(flow.successors, flow.declared)
        self._tree = Dominators(self._edges)
        constructs = flow.constructs(self._tree)
        self._around, self._inside, self._switches = constructs.around, constructs.inside, constructs.switches
        self._back_edges: dict[int, int] = {}  # the back-edge block of each loop header
        self._fallthroughs: dict[int, dict[int, int]] = {}  # by case: the cases that it falls to, each from a block

    def check(self) -> None:
        self._check_declarations()
        self._check_back_edges()
        for block in self._tree.order:
            if self._flow.declared[block] and (opened := self._inside[block]) is not None:
                self._check_header(opened)
        self._check_choices()
        for block in self._tree.order:
            if not self._stays_inside(block):
                self._check_edges(block)
        for block in self._tree.order:
            if block in self._switches:
                self._check_cases(block)

    def _fail(self, at: Related, message: str, *blocks: int, also: tuple[Related, ...] = ()) -> NoReturn:
        labels = [label_of(self._flow, block) for block in dict.fromkeys(blocks)]
        self._cx.fail(at, message, *also, *labels, code=CODE)

    def _name(self, block: int) -> str:
        return quote(self._flow.name(block))

    def _declaration(self, header: int, which: int = 0) -> Related:
        merge = self._flow.merges[header]
        assert merge is not None
        return Related(merge, 1 + which, f"{self._name(header)} declares its {_ROLES[which]} here")

    def _terminator(self, block: int) -> Related:
        terminator = self._flow.terminators[block]
        assert terminator is not None
        return Related(terminator, 0, f"{self._name(block)} ends here")

    def _stays_inside(self, block: int) -> bool:
        """A quick test for the common case: outside any loop, it branches only within its selection or to the merge."""
        inside = self._inside[block]
        if inside is not None and inside.loop is not None:
            return False
        merge = inside.merge if inside is not None else -1
        targets = self._flow.successors[block]
        for target in targets:
            if target != merge and self._around[target] is not inside:
                return False
        return bool(targets)

    def _check_declarations(self) -> None:
        owners: dict[int, int] = {}
        for header, declared in enumerate(self._flow.declared):
            if not declared:
                continue
            merge = declared[0]
            if merge in declared[1:]:
                self._fail(self._declaration(header, 1), "a loop's continue target cannot be its merge block")
            if owners.setdefault(merge, header) != header:
                message = f"{self._name(merge)} is already the merge block of {self._name(owners[merge])}"
                self._fail(self._declaration(header), message, merge, also=(self._declaration(owners[merge]),))
            if merge == header and (len(declared) == 2 or self._tree.reaches(header)):
                self._fail(self._declaration(header), "a block cannot be its own merge block", header)

    def _check_back_edges(self) -> None:
        flow, rank = self._flow, self._ranks()
        for block in range(len(rank)):
            for target in flow.successors[block]:
                if rank[target] > rank[block]:
                    continue
                if len(flow.declared[target]) != 2:
                    message = f"this branches back to {self._name(target)}, which has no `OpLoopMerge`"
                    self._fail(branch_to(flow, block, target), message, block, target)
                if not self._tree.reaches(block):
                    continue
                if (first := self._back_edges.setdefault(target, block)) != block:
                    message = f"only one block may branch back to the loop header {self._name(target)}"
                    self._fail(branch_to(flow, block, target), message, target, also=(branch_to(flow, first, target),))

    def _ranks(self) -> list[int]:
        """An order in which only back edges lead backwards, of unreachable blocks too."""
        count = len(self._edges)
        if len(self._tree.order) == count:
            return self._tree.rank
        entered = {target for targets in self._edges for target in targets}
        roots = sorted(range(count), key=lambda block: block in entered)
        shifted = [[target + 1 for target in targets] for targets in (roots, *self._edges)]
        ranks = {node - 1: place for place, node in enumerate(reverse_postorder(shifted))}
        return [ranks[block] for block in range(count)]

    def _has_body(self, opened: Construct) -> bool:
        """The limit is on the depth of blocks, so a selection with no block besides its header does not count."""
        header, merge = opened.header, opened.merge
        return any(block != merge and self._tree.parent[block] == header for block in self._flow.successors[header])

    def _check_header(self, opened: Construct) -> None:
        flow, tree, header = self._flow, self._tree, opened.header
        if opened.depth > self._deepest and (opened.kind == LOOP or self._has_body(opened)):
            self._fail(self._declaration(header), f"constructs may nest at most {self._deepest} deep", header)
        for which, block in enumerate(flow.declared[header]):
            if not tree.dominates(header, block):
                role, entering = _ROLES[which], flow.predecessors[block]
                message = f"the {role} {self._name(block)} can be reached without passing through {self._name(header)}"
                strays = [other for other in entering if tree.reaches(other) and not tree.dominates(header, other)]
                also = tuple(branch_to(flow, other, block) for other in strays[:3])
                self._fail(self._declaration(header, which), message, header, block, also=also)
        if opened.kind == LOOP:
            if header not in self._back_edges:
                message = f"no block branches back to the loop header {self._name(header)}"
                self._fail(self._declaration(header, 1), message, header)
            back, continuing = self._back_edges[header], flow.declared[header][1]
            if not tree.dominates(continuing, back) or (continuing == header and back != header):
                message = f"the branch back must come from the continue target {self._name(continuing)}"
                message += " itself" if continuing == header else ", or from a block that this dominates"
                self._fail(branch_to(flow, back, header), message, back, header, also=(self._declaration(header, 1),))
        elif opened.kind == SWITCH:
            for case in flow.successors[header]:
                if not tree.dominates(header, case):
                    message = f"the case {self._name(case)} can be reached without passing through this switch"
                    self._fail(branch_to(flow, header, case), message, header, case)

    def _check_choices(self) -> None:
        """Without `OpSelectionMerge`, one target of a conditional branch must be a block that an earlier one names."""
        flow = self._flow
        known: set[int] = set()
        for block in self._tree.order:
            successors, declared = flow.successors[block], flow.declared[block]
            known.update(declared)
            if block in self._switches:
                if not declared:
                    self._fail(self._terminator(block), "`OpSwitch` needs an `OpSelectionMerge` before it", block)
            elif len(successors) < 2:
                continue
            elif len(declared) != 1 and known.isdisjoint(successors) and successors[0] != successors[1]:
                advice = "put it in a block of its own, after an" if declared else "it needs an"
                message = f"neither target of this branch leaves a loop or a switch: {advice} `OpSelectionMerge`"
                self._fail(self._terminator(block), message, block)
            known.update(successors)

    def _check_edges(self, block: int) -> None:
        flow, inside = self._flow, self._inside[block]
        loop = inside.loop if inside else None
        if not flow.successors[block] and (continuing := self._continue_around(inside)):
            start, back = continuing.entry, self._back_edges[continuing.header]
            message = f"every path from the continue target {self._name(start)} must lead back to the loop header"
            self._fail(self._terminator(block), message, start, back)
        for target in flow.successors[block]:
            around = self._around[target]
            if self._back_edges.get(target) == block or (inside is None and around is None):
                continue
            if inside is None:
                assert around is not None
                message = f"this enters the {around.kind} that starts at {self._name(around.entry)} from after its end"
                self._fail(branch_to(flow, block, target), message, block, around.entry)
            is_last = loop is not None and self._back_edges[loop.header] == block
            enters_own_case = around is not None and around.kind == CASE and around.header == block
            if not is_last and (around is inside or enters_own_case):
                continue
            is_case = around is not None and around.kind == CASE and around.entry == target
            if is_case and around and inside.kind == CASE and around.outer is inside.outer:
                self._fallthroughs.setdefault(inside.entry, {}).setdefault(target, block)
                continue
            exits = self._exits(inside, is_last)
            if target not in exits:
                self._bad_exit(block, target, inside, exits)

    def _continue_around(self, inside: Construct | None) -> Construct | None:
        loop = inside.loop if inside else None
        while loop is not None and loop.kind != CONTINUE:
            loop = loop.outer.loop if loop.outer else None
        return loop

    def _exits(self, inside: Construct, is_back_edge_block: bool) -> list[int]:
        """The blocks outside a construct that it may branch to."""
        exits = [] if inside.loop is inside else [inside.merge]
        if inside.switch is not None:
            exits.append(inside.switch.merge)
        if inside.loop is not None and (inside.loop.kind == LOOP or is_back_edge_block):
            exits += self._flow.declared[inside.loop.header][: 1 if is_back_edge_block else 2]
        return list(dict.fromkeys(exits))

    def _bad_exit(self, block: int, target: int, inside: Construct, exits: list[int]) -> NoReturn:
        flow, start = self._flow, self._name(inside.entry)
        way = f"for {one_of([flow.name(each) for each in exits])}" if exits else "from the block that branches back"
        message = f"the {inside.kind} at {start} can be left only {way}, not for {self._name(target)}"
        back = [self._back_edges[inside.loop.header]] if inside.loop and inside.loop.kind == CONTINUE else []
        also = (self._declaration(inside.header),)
        self._fail(branch_to(flow, block, target), message, block, inside.entry, *back, also=also)

    def _check_cases(self, header: int) -> None:
        flow = self._flow
        default, *listed = flow.successors[header]
        falls: dict[int, int] = {}
        fallen_from: dict[int, int] = {}
        for case in dict.fromkeys(flow.successors[header]):
            around = self._around[case]
            for target, block in self._fallthroughs.get(case, {}).items() if around and around.header == header else ():
                if falls.setdefault(case, target) != target:
                    message = f"the case {self._name(case)} already falls through to {self._name(falls[case])}"
                    self._fail(branch_to(flow, block, target), message, case)
                if (first := fallen_from.setdefault(target, case)) != case:
                    message = f"the case {self._name(first)} already falls through to {self._name(target)}"
                    self._fail(branch_to(flow, block, target), message, target)
        passes_default = default not in listed
        runs = [case for index, case in enumerate(listed) if listed[index + 1 : index + 2] != [case]]
        for index, case in enumerate(runs):
            next_case = falls.get(default) if passes_default and falls.get(case) == default else falls.get(case)
            if next_case is not None and runs[index + 1 : index + 2] != [next_case]:
                message = f"{self._name(case)} falls through to {self._name(next_case)}, so list it just before that"
                self._fail(branch_to(flow, header, case), message, case, also=(self._terminator(header),))
