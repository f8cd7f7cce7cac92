"""The names and strings in a module's debug information."""

from spirv_ls.model.facts import Facts
from spirv_ls.model.indexed import Indexed, mentions_by
from spirv_ls.syntax.literals import LiteralError, as_u32, parse_string
from spirv_ls.syntax.statement import Statement, opcode_name

# They name or decorate the id in their first operand, which is not a use of it.
DESCRIBING = frozenset(
    {"OpName", "OpDecorate", "OpDecorateId", "OpDecorateString"}
    | {"OpMemberName", "OpMemberDecorate", "OpMemberDecorateIdEXT", "OpMemberDecorateString"}
)


def describes(statement: Statement, name: str) -> bool:
    """Whether a statement names or decorates an id, or one of its members."""
    return opcode_name(statement) in DESCRIBING and statement.words[1:2] == (name,)


def text_in(word: str) -> str | None:
    """None unless the word is a sound string."""
    try:
        return parse_string(word)
    except LiteralError:
        return None


def string_named(facts: Facts, name: str) -> str | None:
    """The text of an `OpString`."""
    definition = facts.definition(name)
    words = definition.operands_from("String") if definition and opcode_name(definition) == "OpString" else ()
    return text_in(words[0]) if len(words) == 1 else None


def naming_statement(module: Indexed, name: str) -> Statement | None:
    """An id's first `OpName` that has both its operands. Listings go by the first."""
    found = (each for each in mentions_by(module, "OpName", name) if len(each.operands_from("Name")) == 1)
    return next((each for each in found if each.operand("Target") == name), None)


def debug_name(module: Indexed, name: str) -> str | None:
    """What `OpName` calls an id. Compilers give an empty name to a block that has no instance name."""
    found = naming_statement(module, name)
    return text_in(found.operand("Name")) if found is not None else None


def member_names(module: Indexed, struct: str) -> dict[int, str]:
    """What `OpMemberName` calls each member, by its number."""
    statements = mentions_by(module, "OpMemberName", struct)
    pairs = ((as_u32(each.operand("Member")), text_in(each.operand("Name"))) for each in statements)
    return {number: name for number, name in pairs if number is not None and name is not None}
