"""Moves instructions to where they belong. Each keeps its text and the comment at its end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.fix import Fix, Trust, certain_if, extent_of, may_be_several_modules, remove
from spirv_ls.ide.insertion import Edit, global_section, insert_at, insert_lines, section_end
from spirv_ls.model.functions import block_around, function_around
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.spec.sections import ALSO_GLOBAL, UNPLACED, Section, section_of
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Finding, Statement, opcode_name, position_of
from spirv_ls.syntax.wording import quote


def to_section(module: Module, finding: Finding) -> Iterator[Fix]:
    """Moves the run of statements that starts at the one reported, or the run above it if that is shorter."""
    statement, statements = finding.statement, module.source.statements
    at = index_of(module.source, statement)
    bound = module.index.bound_before(statement.position)
    if bound is not None:
        is_debug = opcode_name(statement) == "OpExtInst" and opcode_name(bound) == "OpFunction"
        run = [statement] if is_debug else _run(module, at, 1, _is_global)
    elif finding.remedy and (own := _section(statement)):
        above = finding.remedy.before_section
        late = _run(module, at, 1, lambda other: 0 < _section(other) < above)
        early = _run(module, at - 1, -1, lambda other: _section(other) > own)[::-1]
        run = early if 0 < len(early) < len(late) else late
    else:
        return
    if not run or may_be_several_modules(module) or any(_is_of_function_type(module, moved) for moved in run):
        return
    first = index_of(module.source, run[0])
    leaving, by_gap = range(first, first + len(run)), dict[int, list[Statement]]()
    gaps: dict[int, int] = {}
    for moved in sorted(run, key=_section):
        section = _section(moved)
        if section not in gaps:
            # Each keeps its order among those of its section.
            gaps[section] = section_end(module, Section(section - 1 if first < at else section), leaving)
        by_gap.setdefault(gaps[section], []).append(moved)
    if any(gap in leaving for gap in by_gap):
        return
    edits = [insert_at(module.source, gap, _texts(module, moved)) for gap, moved in sorted(by_gap.items())]
    what = quote(run[0].words[0]) + (f" and {len(run) - 1} more" if run[1:] else "")
    # A variable in a function may have the wrong storage class instead, and an OpLine describes what follows it.
    is_doubtful = any(opcode in ALSO_GLOBAL for opcode in map(opcode_name, run) if bound or opcode not in VARIABLES)
    # Raw words and an instruction that continues another depend on what is next to them.
    around = statements[max(first - 1, 0) : max(at, leaving.stop) + 1]
    is_doubtful |= any(other.has_raw_words or "Continued" in opcode_name(other) for other in around)
    trust = certain_if(not is_doubtful, Trust.IF_ALL_IS_WELL)
    where = "their sections" if run[1:] else "its section"
    yield Fix(f"Move {what} to {where}", edits + remove(module.source, run), trust)


def _is_of_function_type(module: Module, statement: Statement) -> bool:
    """If a variable's type points into `Function` storage, its storage class is wrong, and not its place."""
    found = module.facts.type_of(statement.name) if opcode_name(statement) in VARIABLES else None
    return found is not None and found.storage == "Function"


def _is_global(statement: Statement) -> bool:
    if opcode_name(statement) in VARIABLES:
        return statement.operand("StorageClass") != "Function"
    return statement.op is not None and section_of(statement.op) <= Section.DECLARATIONS


def _section(statement: Statement) -> int:
    """0 unless it belongs in one of the sections before the functions."""
    op = statement.op
    if op is None or op.name in UNPLACED or not (_is_global(statement) or op.name in ALSO_GLOBAL):
        return 0
    return global_section(op)


def _run(module: Module, start: int, step: int, belongs: Callable[[Statement], bool]) -> list[Statement]:
    statements = module.source.statements
    return list(takewhile(belongs, (statements[at] for at in range(start, len(statements) if step > 0 else -1, step))))


def _texts(module: Module, statements: Iterable[Statement]) -> list[str]:
    return [extent_of(module.source, statement)[1] for statement in statements]


def to_block_start(module: Module, finding: Finding) -> Iterator[Fix]:
    """Local variables go to the start of their function, and phis to the start of their block."""
    statement, source = finding.statement, module.source
    opcode, function = opcode_name(statement), function_around(module, statement)
    if function is None or opcode_name(function.start) != "OpFunction" or opcode not in (*VARIABLES, "OpPhi"):
        return
    is_phi = opcode == "OpPhi"

    def is_alike(other: Statement) -> bool:
        return opcode_name(other) == "OpPhi" if is_phi else opcode_name(other) in VARIABLES and not _is_global(other)

    if (block := block_around(module, statement) if is_phi else function.entry) is None:
        return
    at, gap = index_of(source, statement), index_of(source, block.label) + 1
    gap += len(_run(module, gap, 1, is_alike))
    run = _run(module, at, 1, is_alike)
    if run and gap < at:
        edits = [insert_at(source, gap, _texts(module, run)), *remove(source, run)]
        # An initializer may have been meant to apply each time round a loop.
        is_safe = not is_phi and all(len(moved.operands_from("StorageClass")) == 1 for moved in run)
        trust = certain_if(is_safe, Trust.IF_ALL_IS_WELL)
        where = "block" if is_phi else "function"
        yield Fix(f"Move {quote(statement.name)} to the start of its {where}", edits, trust)


def above_its_user(module: Module, finding: Finding) -> Iterator[Fix]:
    """Never certain: the user may name the wrong id."""
    name = finding.text
    user = first_declaration_using(module, name)
    if user is not None and (edits := declare_above(module, user, [], [name])):
        yield Fix(f"Move {quote(name)} above its first use", edits)


def ids_used_by(statement: Statement) -> list[str]:
    return [word for word in statement.words[statement.opcode_index + 1 :] if word[0] == "%"]


def first_declaration_using(module: Module, name: str) -> Statement | None:
    start, end = [section_end(module, section) for section in (Section.ANNOTATIONS, Section.DECLARATIONS)]
    if start >= end:
        return None
    low, high = module.source.statements[start].position, module.source.statements[end - 1].position
    users = [user for user in module.index.mentions[name] if low <= user.position <= high]
    declarations = (user for user in users if name in ids_used_by(user) and _section(user) == Section.DECLARATIONS)
    return min(declarations, key=position_of, default=None)


def declare_above(
    module: Module, user: Statement | None, lines: Sequence[str], parts: Iterable[str]
) -> list[Edit] | None:
    """Add lines, with declarations above `user`, and bring up the `parts` that come later, with theirs in turn.

    None if one of those needs `user`, or is not a declaration.
    """
    later: set[Statement] = set()
    waiting = list(parts)
    while waiting and user is not None:
        definition = module.facts.definition(waiting.pop())
        if definition is not None and definition.position >= user.position and definition not in later:
            is_local = module.index.bound_before(definition.position + 1) is not None
            if definition is user or is_local or _section(definition) != Section.DECLARATIONS:
                return None
            later.add(definition)
            waiting += ids_used_by(definition)
    texts = _texts(module, sorted(later, key=position_of))
    return insert_lines(module, [*texts, *lines], user) + remove(module.source, later)
