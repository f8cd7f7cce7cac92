"""Fixes that remove code. None is ever made without being asked for."""

from collections.abc import Iterator

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.fix import Fix, extent_of, remove
from spirv_ls.ide.insertion import Edit
from spirv_ls.model.decorations import decoration
from spirv_ls.model.functions import Function
from spirv_ls.model.names import describes
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Finding, Statement, opcode_name
from spirv_ls.syntax.wording import quote


def unused_id(module: Module, finding: Finding) -> Iterator[Fix]:
    source, first = module.source, finding.statement
    last = Function(module, first).last if opcode_name(first) == "OpFunction" else first
    if opcode_name(first) == "OpFunction" and opcode_name(last) != "OpFunctionEnd":
        return
    outside: set[Statement] = set()
    for inner in source.statements[index_of(source, first) : index_of(source, last) + 1]:
        for user in module.index.mentions[inner.result] if inner.result else ():
            if not first.position <= user.position <= last.position:
                if not describes(user, inner.name):
                    return
                outside.add(user)
    whole = Span(*extent_of(source, first)[0][:2], *extent_of(source, last)[0][2:])
    title = f"Remove {quote(first.name)}{' with its names and decorations' if outside else ''}"
    yield Fix(title, [*remove(source, outside), Edit(whole, "")])


def misplaced_decoration(module: Module, finding: Finding) -> Iterator[Fix]:
    """One that its target cannot have, or has already."""
    statement = finding.statement
    if opcode_name(statement) not in ("OpDecorate", "OpMemberDecorate") or not statement.operand("Decoration"):
        return
    removed = {statement}
    is_set = opcode_name(statement) == "OpDecorate" and statement.operand("Decoration") == "DescriptorSet"
    if finding.code == "descriptor-binding" and is_set:
        binding = decoration(module.facts, statement.operand("Target"), "Binding")
        removed |= {binding.statement} if binding and binding.applied_by is binding.statement else set()
    yield Fix(f"Remove the decoration{'s' if len(removed) > 1 else ''}", remove(module.source, removed))


def listed_wrongly(module: Module, finding: Finding) -> Iterator[Fix]:
    op = finding.statement.op
    if op is not None and op.name == "OpEntryPoint" and finding.word >= op.word_of("Interface"):
        before, own = module.source.spans(finding.statement)[finding.word - 1 : finding.word + 1]
        span = Span(*before[2:], *own[2:]) if before.end_line == own.line else own
        yield Fix(f"Remove {quote(finding.text)} from the interface", [Edit(span, "")])
