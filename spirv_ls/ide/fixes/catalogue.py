"""Which fixes each diagnostic has."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes import declaring, enabling, interfaces, layout, moving, removing, result_types, spelling
from spirv_ls.ide.fixes.fix import Fix, Trust
from spirv_ls.syntax.foreign import foreign_text
from spirv_ls.syntax.header import header_end, ignored_at
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Finding, Severity

Fixer = Callable[[Module, Finding], Iterator[Fix]]

# The best fix comes first. Any other code is tried as a wrong result type. `enabling.enable` applies to every code.
_BY_CODE: dict[str, tuple[Fixer, ...]] = {
    "undefined-id": (
        enabling.missing_import,
        declaring.conventional_name,
        result_types.settled_type,
        spelling.similar_id,
    ),
    "invalid-id": (spelling.missing_percent,),
    "defined-too-late": (moving.above_its_user,),
    "section-order": (moving.to_section,),
    "block-order": (moving.to_block_start,),
    "unused-id": (removing.unused_id,),
    "unlisted-variable": (interfaces.list_variables,),
    "interface-list": (removing.listed_wrongly,),
    "descriptor-binding": (interfaces.binding, removing.misplaced_decoration),
    "location": (interfaces.missing_location, removing.misplaced_decoration),
    "pointer-arithmetic": (layout.pointer_stride,),
    "location-overlap": (interfaces.overlapping_location,),
    **dict.fromkeys(("decoration-repeated", "forbidden-layout"), (removing.misplaced_decoration,)),
    **dict.fromkeys(("unknown-opcode", "unknown-enumerant", "unknown-instruction", "unknown-import"), (spelling.name,)),
    **dict.fromkeys(("missing-equals", "unexpected-word"), (spelling.punctuation,)),
    **dict.fromkeys(("missing-layout", "layout-offset", "layout-stride"), (layout.offsets_and_strides,)),
    **dict.fromkeys(("block-decoration", "built-in-block", "runtime-array", "type-declaration"), (layout.block,)),
}
_MOST_FINDINGS = 8


class Offer(NamedTuple):
    """A fix, and the diagnostic that it is for."""

    fix: Fix
    code: str
    span: Span


def fixes_for(module: Module, finding: Finding) -> Iterator[Fix]:
    for fixer in (*_BY_CODE.get(finding.code, (result_types.result_type,)), enabling.enable):
        for fix in fixer(module, finding):
            # A module with only warnings is valid, and may not be meant for Vulkan.
            yield fix if finding.severity is Severity.ERROR else fix._replace(trust=Trust.CHOICE)


def is_silenced(module: Module, finding: Finding) -> bool:
    line = module.source.spans(finding.statement)[finding.word].line
    return finding.code in module.settings.ignored or finding.code in ignored_at(module.source, line)


def offers(module: Module, span: Span) -> list[Offer]:
    """The fixes for the diagnostics on some lines. Errors come first, starting with the word at the cursor."""
    source = module.source
    found = []
    if span.line < header_end(source):
        for line, code, fix in enabling.header_fixes(module):
            if span.line <= line <= span.end_line and code not in module.settings.ignored:
                found.append(Offer(fix, code, fix.edits[0].span))
    for place, finding in _findings_on(module, span):
        for fix in fixes_for(module, finding):
            if all(fix.edits != other.fix.edits for other in found):
                found.append(Offer(fix, finding.code, place))
    return found


def _findings_on(module: Module, span: Span) -> list[tuple[Span, Finding]]:
    source = module.source
    first = source.statement_at(span.line, 0)
    last = source.statement_at(span.end_line, len(source.lines[span.end_line]))
    if last is None or foreign_text(source):
        return []
    low, high = (first or source.statements[0]).position, last.position
    near = [found for found in module.findings() if low <= found.statement.position <= high]
    near.sort(key=lambda found: (found.statement.position, found.word))
    placed: dict[tuple[Span, str], Finding] = {}
    for found in near[: 8 * _MOST_FINDINGS]:
        place = source.spans(found.statement)[found.word]
        if place.line <= span.end_line and span.line <= place.end_line and not is_silenced(module, found):
            # The findings of one code at one word have the same fixes, unless each has its own thing to declare.
            remedy = found.remedy and found.remedy._replace(target="")
            placed.setdefault((place, f"{found.code} {remedy}"), found)
    ranked = sorted(placed, key=lambda key: (placed[key].severity, not key[0][:2] <= span[:2] <= key[0][2:]))
    return [(key[0], placed[key]) for key in ranked[:_MOST_FINDINGS]]
