"""Capabilities, extensions, imports and the version comment."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.fix import Fix, Trust, certain_if
from spirv_ls.ide.fixes.spelling import change_to
from spirv_ls.ide.insertion import BYTE_ORDER_MARK, Edit, insert_lines, insert_text, line_end
from spirv_ls.ide.places import operand_span
from spirv_ls.model.imports import extended_name, imported_sets, needs_of_set
from spirv_ls.spec.grammar import SET_FILES
from spirv_ls.spec.model import Enumerant, Needs, Opcode
from spirv_ls.spec.targets import TARGETS, Version
from spirv_ls.syntax.header import read_header
from spirv_ls.syntax.statement import Finding, Statement
from spirv_ls.syntax.wording import quote

_MOST_CHOICES = 4
_SETS = [*(name for name in SET_FILES if not name.endswith(".")), "NonSemantic.Shader.DebugInfo.100"]
# The capability that a module has if it uses the set.
_SET_IS_FOR = {"GLSL.std.450": "Shader", "OpenCL.std": "Kernel"}


def enable(module: Module, finding: Finding) -> Iterator[Fix]:
    """For a finding of any code whose remedy is something to declare."""
    if finding.remedy is None:
        return
    remedy = finding.remedy
    if not module.facts.has_capability(*remedy.capabilities):
        yield from _capabilities(module, finding, remedy.capabilities)
    if not module.facts.has_extension(*remedy.extensions):
        ranked = sorted(remedy.extensions, key=_narrowness)
        usable = [name for name in ranked if not objections(module, f'OpExtension "{name}"')]
        for name in usable[:_MOST_CHOICES]:
            edits = insert_lines(module, [f'OpExtension "{name}"'])
            yield Fix(f"Add the extension `{name}`", edits, certain_if(len(usable) == 1))
    target = module.settings.target
    if remedy.version is not None and (target is None or remedy.version <= TARGETS[target]):
        yield set_version(module, remedy.version)


def _capabilities(module: Module, finding: Finding, names: Sequence[str]) -> Iterator[Fix]:
    choices = usable_capabilities(module, names)
    # The grammar lists a capability for each width, as for atomics on floats.
    result = module.facts.type_named(finding.statement.result_type or "")
    if finding.code == "missing-capability" and result is not None and result.is_number:
        choices = [name for name in choices if str(result.width) in name] or choices
    for name in choices[:_MOST_CHOICES]:
        title, edits = f"Add the capability `{name}`", insert_lines(module, capability_lines(module, name))
        # For other codes, adding a capability is only one of several remedies.
        trust = certain_if(len(choices) == 1 and finding.code == "missing-capability")
        models = module.facts.statements("OpMemoryModel") if name == "VulkanMemoryModel" else []
        if older := [each for each in models if each.operand("MemoryModel") in ("GLSL450", "Simple")]:
            edits.append(Edit(operand_span(module.source, older[0], "MemoryModel"), "Vulkan"))
            title, trust = f"{title}, and change to that model", Trust.CHOICE
        yield Fix(title, edits, trust)


def usable_capabilities(module: Module, names: Sequence[str]) -> list[str]:
    """Those that the module could declare without a new problem, the best first."""

    def is_usable(name: str) -> bool:
        codes = objections(module, f"OpCapability {name}")
        for extension in capability_lines(module, name)[1:]:
            codes = codes - {"missing-extension", "target-capability"} | objections(module, extension)
        return not codes and not _is_foreign(module, name)

    return list(filter(is_usable, _best_capabilities(module, names)))


def objections(module: Module, line: str, position: int = 0) -> set[str]:
    """The codes of what the rules would find in an instruction that is not in the text yet."""
    words = tuple(line.split())
    result, opcode = (words[0], words[2]) if line[0] == "%" else (None, words[0])
    statement = Statement(words, module.source.grammar.opcodes[opcode], result, position)
    return {found.code for found in module.try_out(statement)}


def set_version(module: Module, version: Version) -> Fix:
    source, header, comment = module.source, read_header(module.source), f"; Version: {version}"
    if header.version_is_flag:
        return Fix(f"Assemble for `spv{version}` in the RUN line", [Edit(header.version_span, f"spv{version}")])
    if header.version is not None:
        return Fix(f"Change the comment to `{comment}`", [Edit(header.version_span, comment)])
    column = int(source.lines[0].startswith(BYTE_ORDER_MARK))
    return Fix(f"Add the comment `{comment}`", [insert_text(0, column, comment + line_end(source))])


def header_fixes(module: Module) -> Iterator[tuple[int, str, Fix]]:
    """The line and the code of each problem of the version comment, with its fix.

    None is certain, because spirv-as then writes another version.
    """
    header, target = read_header(module.source), module.settings.target
    line = header.version_span.line
    if header.version is not None and target is not None and header.version > TARGETS[target]:
        yield line, "version-too-new", set_version(module, TARGETS[target])
    elif header.version is not None and any(found.span == header.version_span for found in header.diagnostics):
        yield line, "version-comment", set_version(module, header.version)


def missing_import(module: Module, finding: Finding) -> Iterator[Fix]:
    """Imports the set that has an instruction of that name."""
    statement, grammar = finding.statement, module.source.grammar
    called, name = extended_name(statement), finding.text
    if not called or not finding.is_at("Set"):
        return
    holding = [
        each
        for each in _SETS
        if (found := grammar.instruction_set(each))
        and called in found.instructions
        and not (each in _SET_IS_FOR and _is_foreign(module, _SET_IS_FOR[each]))
    ]
    imported = [existing for each in holding if (existing := id_of_set(module, each))]
    for existing in imported:
        yield change_to(module, finding, existing)  # never certain: the import's own name may be the misspelt one
    for each in [] if imported else holding:
        edits = insert_lines(module, import_lines(module, name, each))
        yield Fix(f"Import `{each}` as {quote(name)}", edits, certain_if(len(holding) == 1, Trust.IF_ALL_IS_WELL))


def id_of_set(module: Module, set_name: str) -> str | None:
    return next((name for name, found in imported_sets(module.facts) if found.name == set_name), None)


def import_lines(module: Module, name: str, set_name: str) -> list[str]:
    return [f'{name} = OpExtInstImport "{set_name}"', *extension_lines(module, needs_of_set(set_name))]


# What enables an opcode or an enumerant


def lines_enabling(module: Module, item: Opcode | Enumerant) -> list[str]:
    needs, lines = item.needs, []
    # The capabilities that the grammar lists for a capability are those that it implies, not ones that it needs.
    is_capability = module.source.grammar.kinds["Capability"].enumerants.get(item.name) is item
    if needs.capabilities and not is_capability:
        if not module.facts.has_capability(*needs.capabilities):
            lines = capability_lines(module, _best_capabilities(module, needs.capabilities)[0])
        if isinstance(item, Opcode) and needs.capabilities != ("Shader",):
            return lines  # a capability brings its instructions with it
    if not any(f'OpExtension "{name}"' in lines for name in needs.extensions):
        lines += extension_lines(module, needs)
    return lines


def capability_lines(module: Module, name: str) -> list[str]:
    """A capability, with the extension that it needs in turn."""
    if module.facts.has_capability(name):
        return []
    needs = module.source.grammar.kinds["Capability"].enumerants[name].needs
    return [f"OpCapability {name}", *extension_lines(module, needs)]


def extension_lines(module: Module, needs: Needs) -> list[str]:
    if not needs.extensions or needs.in_core(module.settings.version) or module.facts.has_extension(*needs.extensions):
        return []
    return [f'OpExtension "{min(needs.extensions, key=_narrowness)}"']


def _best_capabilities(module: Module, names: Sequence[str]) -> list[str]:
    """Alternatives, those first that add least to the module and tie it least to one vendor."""
    known = module.source.grammar.kinds["Capability"].enumerants

    def cost(name: str) -> tuple[bool, bool, int]:
        needs = known[name].needs
        extensions = needs.extensions if extension_lines(module, needs) else ()
        is_too_new = not needs.extensions and not needs.in_core(module.settings.version)
        return _is_foreign(module, name), is_too_new, min(map(_narrowness, extensions), default=0)

    return sorted(dict.fromkeys(known[name].name for name in names if name in known), key=cost)


def _is_foreign(module: Module, capability: str) -> bool:
    """Whether it would make a shader a kernel too, or the reverse."""
    implied = (capability, *module.source.grammar.kinds["Capability"].enumerants[capability].needs.capabilities)
    has = module.facts.declares
    return any(own in implied and has(other) and not has(own) for own, other in permutations(("Shader", "Kernel")))


def _narrowness(extension: str) -> int:
    return 1 if extension.startswith("SPV_KHR_") else 2 if extension.startswith("SPV_EXT_") else 3
