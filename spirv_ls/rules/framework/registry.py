"""Where rules are registered."""

from collections.abc import Callable, Collection, Iterable
from functools import cache

from spirv_ls.checking.context import Context, Rule, RuleBook
from spirv_ls.checking.place import Place
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.spec.model import Opcode
from spirv_ls.syntax.instruction import Instruction

Check = Callable[[Context, Instruction], None]

_for_every_statement: list[Rule] = []
_by_opcode: dict[str, list[Rule]] = {}
_for_the_module: list[Rule] = []
_for_every_place: list[Callable[[Place], None]] = []
RULES = RuleBook(_for_every_statement, _by_opcode, _for_the_module, _for_every_place)


def rule(code: str, opcodes: str | Iterable[str], naming: Collection[str] = ()) -> Callable[[Check], Check]:
    """Run a check on each sound instruction with one of these opcodes: main names, perhaps in a string.

    With `naming`, only if its first enumerant, such as its decoration or storage class, has one of those main names.
    """

    if unknown := naming and set(naming) - _enumerant_names():
        raise ValueError(f"{sorted(unknown)} are not the main names of enumerants")

    def register(check: Check) -> Check:
        for opcode in opcodes.split() if isinstance(opcodes, str) else opcodes:
            op = bundled_grammar().opcodes.get(opcode)
            if op is None or op.name != opcode:
                raise ValueError(f"{opcode} is not the main name of an opcode")
            _by_opcode.setdefault(opcode, []).append(Rule(code, check, naming=naming))
        return check

    return register


@cache
def _enumerant_names() -> set[str]:
    return {each.name for kind in bundled_grammar().kinds.values() for each in kind.by_value.values()}


def general_rule(code: str, concerns: Callable[[Opcode], bool] | None = None) -> Callable[[Check], Check]:
    """Run a check on every statement whose opcode it concerns, with as many operands as could be read."""

    def register(check: Check) -> Check:
        _for_every_statement.append(Rule(code, check, concerns))
        return check

    return register


def module_rule(code: str) -> Callable[[Callable[[Context], None]], Callable[[Context], None]]:
    """Run a check once, for what no one instruction is to blame for. A report at None goes on the first statement."""

    def register(check: Callable[[Context], None]) -> Callable[[Context], None]:
        _for_the_module.append(Rule(code, lambda cx, _: check(cx)))
        return check

    return register


def place_rule(check: Callable[[Place], None]) -> Callable[[Place], None]:
    """Run a check of where it stands on every statement with an opcode. No result is shared, so it must be quick."""
    _for_every_place.append(check)
    return check
