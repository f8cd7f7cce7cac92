"""Declares types and constants, with the parts and the capabilities that they need in turn."""

from collections.abc import Iterator

from spirv_ls.analysis.module import Module
from spirv_ls.diagnostics.suggestions import declaration_for, sorts_wanted
from spirv_ls.ide.fixes.enabling import capability_lines, lines_enabling, usable_capabilities
from spirv_ls.ide.fixes.fix import Fix
from spirv_ls.ide.fixes.moving import declare_above, first_declaration_using, ids_used_by
from spirv_ls.ide.fixes.spelling import change_to
from spirv_ls.ide.insertion import Edit, fresh_name
from spirv_ls.model.declarer import Declarer
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Finding, Statement, opcode_name
from spirv_ls.syntax.wording import quote


class Declarations(Declarer):
    """Declarations that are to be added to a module."""

    def __init__(self, module: Module, whole: Module | None = None) -> None:
        """`module` may hold only the declarations of `whole`. New names then avoid all the names in `whole`."""
        super().__init__(module.source.grammar, module.index)
        self._module, self._whole = module, whole or module

    @property
    def lines(self) -> list[str]:
        return [*dict.fromkeys(self._enabling), *(" ".join(statement.words) for statement in self._new.values())]

    def edits(self, user: Statement | None = None) -> list[Edit] | None:
        """None if they cannot come above the declaration that uses them."""
        parts = [part for statement in self._new.values() for part in ids_used_by(statement)]
        return declare_above(self._module, user, self.lines, parts)

    def find_or_add(self, wanted_name: str, opcode: str, *operands: str) -> str:
        """The name of a type whose parts are declared."""
        statement = self._existing((opcode, *operands))
        if statement is not None:
            return statement.name
        # A name that is used but not defined is taken as it is, since this is the definition that it lacks.
        is_awaited = wanted_name not in self._whole.index.definitions and wanted_name not in self._new
        return self._add(wanted_name, opcode, *operands) if is_awaited else self.add(wanted_name, opcode, *operands)

    def add(self, wanted_name: str, opcode: str, *operands: str) -> str:
        """Declare a new type even if an equal one exists, so that it does not share that one's decorations."""
        return self._add(fresh_name(self._whole, wanted_name, self._new), opcode, *operands)

    def _add(self, name: str, opcode: str, *operands: str) -> str:
        self._new[name] = self._statement(name, opcode, *operands)
        return name

    def pointer(self, storage: str, pointee: str) -> str:
        return self.find_or_add(f"%_ptr_{storage}_{pointee[1:]}", "OpTypePointer", storage, pointee)

    def _enable(self, statement: Statement) -> bool:
        """Whether what it needs can be declared."""
        module = self._module
        if opcode_name(statement) == "OpConstant":
            return True
        for finding in module.try_out(statement):
            if finding.remedy and finding.remedy.capabilities:
                usable = usable_capabilities(module, finding.remedy.capabilities)
                if not usable:
                    return False
                self._enabling += capability_lines(module, min(usable, key=finding.remedy.capabilities.index))
        for operand in match(statement, module.facts).written:
            self._enabling += [line for item in operand.enumerants for line in lines_enabling(module, item)]
        return True


def conventional_name(module: Module, finding: Finding) -> Iterator[Fix]:
    """Never certain: the name may be misspelt, or its deleted definition may have been a different one."""
    name, declarations = finding.text, Declarations(module)
    declaration = declaration_for(name, sorts_wanted(finding, module.source.grammar, module.index), declarations)
    if declaration is None:
        return
    if declaration.result != name:
        yield change_to(module, finding, declaration.name)
    elif edits := declarations.edits(first_declaration_using(module, name)):
        yield Fix(f"Declare {quote(' '.join(declaration.words))}", edits)
