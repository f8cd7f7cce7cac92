"""Which statements define, mention and decorate each id. It follows from the words alone, and is never behind them."""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Final

from spirv_ls.engine.recording import Key
from spirv_ls.engine.skeleton import BOUNDS, LABELS, Skeleton, changed_part
from spirv_ls.engine.sorted_ids import Names
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.opcodes import MODE_OPCODES
from spirv_ls.syntax.heads import intent
from spirv_ls.syntax.literals import as_u32
from spirv_ls.syntax.source import Change, Source
from spirv_ls.syntax.statement import Statement, Word, first_from, position_of
from spirv_ls.syntax.terminals import ID_START
from spirv_ls.syntax.words import WordTable

# What `filed` is keyed by, with the rest of the key.
DECORATIONS: Final = "decorations"  # the target, and the member or None
DECORATED_WITH: Final = "decorated with"  # the decoration
MODES: Final = "modes"  # the function
RAW_MENTIONS: Final = "raw mentions"  # the id
MEANT: Final = "meant"  # the opcode that a broken statement was meant to have, or that raw words may spell

# What else is announced as changed.
OPCODE: Final = "opcode"
USERS: Final = "users"
USING_FUNCTIONS: Final = "using functions"

_DECORATING: Final = frozenset({"OpDecorate", "OpDecorateId", "OpDecorateString"})
_DECORATING_MEMBER: Final = frozenset({"OpMemberDecorate", "OpMemberDecorateIdEXT", "OpMemberDecorateString"})
_FILED: Final = frozenset(
    {*_DECORATING, *_DECORATING_MEMBER, *MODE_OPCODES, "OpGroupDecorate", "OpGroupMemberDecorate"}
)


class Definitions:
    """By name, the statements that define an id, in the order of the text. It reads as a `dict` does."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def get(self, name: str, default: Sequence[Statement] = ()) -> Sequence[Statement]:
        word = self._source.table.by_text.get(name)
        if word is None or word.definition is None:
            return default
        return word.rivals or [word.definition]

    def __getitem__(self, name: str) -> Sequence[Statement]:
        if not (found := self.get(name)):
            raise KeyError(name)
        return found

    def __contains__(self, name: str) -> bool:
        return bool(self.get(name))

    def __iter__(self) -> Iterator[str]:
        return iter({statement.result: None for statement in self._source.statements if statement.result is not None})


class Mentions:
    """By name, the statements in which an id appears, its definitions included, in the order of the text."""

    def __init__(self, table: WordTable, statements: list[Statement]) -> None:
        self._table = table
        for statement in statements:
            for word in self._words(statement):
                if word.is_id:
                    users = word.users
                    if users is None:
                        word.users = [statement]
                    elif users[-1] is statement:
                        continue
                    elif len(users) == 1:  # most ids are used once, and `append` would leave room for more
                        word.users = [users[0], statement]
                    else:
                        users.append(statement)

    def __getitem__(self, name: str) -> list[Statement]:
        """Empty for an id that is nowhere. The list is the index's own."""
        word = self._table.by_text.get(name)
        return word.users or [] if word is not None else []

    def __contains__(self, name: str) -> bool:
        return bool(self[name])

    def __iter__(self) -> Iterator[str]:
        return iter([word.text for word in self._table.by_text.values() if word.users])

    def update(self, change: Change) -> None:
        now: dict[Word, list[Statement]] = {
            word: [] for statement in change.removed + change.added for word in self._words(statement) if word.is_id
        }
        for statement in change.region:
            for word in [word for word in dict.fromkeys(self._words(statement)) if word in now]:
                now[word].append(statement)
        for word, statements in now.items():
            users = word.users or []
            users[changed_part(users, change)] = statements
            word.users = users or None

    def _words(self, statement: Statement) -> tuple[Word, ...]:
        if statement.op is None:
            return tuple([self._table.word(name) for name in mentioned_ids(statement)])
        return statement.terms


class Index:
    """It keeps what it knows of an id in that id's `Word`, so a source can have only one."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.table = source.table
        self.definitions = Definitions(source)
        self.filed: dict[Hashable, set[Statement]] = {}
        self.by_opcode = _by_opcode(source.statements)  # each in the order of the text
        self.skeleton = Skeleton(source.statements, self.by_opcode, source.grammar)
        self.function_bounds = self.skeleton.lists[BOUNDS]
        self._mentions: Mentions | None = None
        self._names: Names | None = None
        for statement in source.statements:
            self._add(statement)

    @property
    def mentions(self) -> Mentions:
        """Gathered when first needed."""
        if self._mentions is None:
            self._mentions = Mentions(self.table, self._source.statements)
        return self._mentions

    def is_constant(self, name: str) -> bool:
        """Whether an id has one definition, which is a constant."""
        word = self.table.by_text.get(name)
        definition = word.definition if word is not None and word.general is not word else None
        return definition is not None and definition.op is not None and definition.op.is_constant

    @property
    def names(self) -> Names:
        if self._names is None:
            self._names = Names(self.definitions)
        return self._names

    def update(self, change: Change, changed: Callable[[Hashable], None]) -> list[Statement]:
        """Follow an edit, announcing each key whose entry changed.

        Return the statements whose shape or surroundings changed, which no key stands for.
        """
        touched = [*change.removed, *change.added]
        before = {name: self._standing(name) for statement in touched if (name := statement.result)}
        for statement in change.removed:
            self._remove(statement)
        for statement in change.added:
            self._add(statement)
        if self._mentions is not None:
            self._mentions.update(change)
        region = _by_opcode(change.region)
        for opcode in _by_opcode(touched):
            listed = self.by_opcode.setdefault(opcode, [])
            listed[changed_part(listed, change)] = region.get(opcode, [])
            changed((OPCODE, opcode))
        if self._names is not None:
            self._names.update(before, {name for name in before if name in self.definitions})
        for name in before:
            changed(name)
        lone: list[Statement] = []  # an id's one decoration has a shape, until it gets another
        for key in {key: None for statement in touched for key in self._keys(statement)}:
            changed(key)
            if key[0] == DECORATIONS and len(self.filed.get(key, ())) <= len(change.added) + 1:
                lone += self.filed.get(key, ())
        lost, gained = ids_in(change.removed), ids_in(change.added)
        for name in lost | gained:
            changed((USERS, name))

        kinds = self.skeleton.update(change, changed)
        moved = self._moved(change, BOUNDS if BOUNDS in kinds else LABELS) if kinds & {BOUNDS, LABELS} else []
        for name in lost | ids_in(moved) if BOUNDS in kinds else lost ^ gained:
            changed((USING_FUNCTIONS, name))
        # One definition put in place of another has the same statements before and after it.
        names = {name for name, standing in before.items() if standing != self._standing(name)}
        names.update(statement.result for statement in moved if statement.result is not None)
        return moved + lone + [statement for name in names for statement in self.mentions[name]]

    def bound_before(self, position: int) -> Statement | None:
        """The last OpFunction or OpFunctionEnd before a position."""
        return self.skeleton.before(BOUNDS, position)

    def _moved(self, change: Change, kind: str) -> list[Statement]:
        """The statements that may now be in another function, or another block."""
        ends = [self.skeleton.after(edge, change.end - 1) for edge in (kind, BOUNDS)]
        label, bound = self.skeleton.before(LABELS, change.start), self.bound_before(change.end)
        if ends[0] is not None and (label is None or (bound is not None and label.position < bound.position)):
            ends[0] = self.skeleton.after(kind, ends[0].position)  # the next block was, or is now, the first
        statements = self._source.statements
        low = first_from(statements, change.start)
        indices = [first_from(statements, end.position) + 1 for end in ends if end is not None]
        return statements[low : min(indices, default=None)]

    def _standing(self, name: str) -> tuple[object, ...]:
        word, definitions = self.table.word(name), self.definitions.get(name)
        op = definitions[0].op if definitions else None
        return word.general, word.narrow, len(definitions), op if op is None or op.is_constant else True

    def _add(self, statement: Statement) -> None:
        terms, op = self.table.terms_of(statement), statement.op
        if statement.result is not None:
            word = terms[0] if op is not None else self.table.word(statement.result)
            if word.definition is None:
                self._define(word, statement)
            else:
                rivals = word.rivals or [word.definition]
                insort(rivals, statement, key=position_of)
                self._define_again(word, rivals)
        if op is None or statement.has_raw_words or (not op.has_result and op.name in _FILED):
            for key in self._keys(statement):
                if (filed := self.filed.get(key)) is None:
                    self.filed[key] = {statement}
                else:
                    filed.add(statement)

    def _remove(self, statement: Statement) -> None:
        if statement.result is not None:
            word = self.table.word(statement.result)
            rivals = word.rivals or [statement]
            rivals.remove(statement)
            self._define_again(word, rivals)
        for key in self._keys(statement):
            _discard(self.filed, key, statement)

    def _define(self, word: Word, definition: Statement) -> None:
        """Record an id's one definition and its type, so that `%a` and `%b` of type `%float` share one verdict."""
        word.definition, op = definition, definition.op
        if op is None:
            return
        if op.name == "OpFunction":
            word.general = self.table.any_function
        elif op.has_type and len(definition.terms) > 3:
            word.general = self.table.stand_in(definition.terms[3])
            word.narrow = word if op.is_constant else word.general
        elif op.name == "OpLabel":
            word.general = word.narrow = self.table.any_label

    def _define_again(self, word: Word, definitions: list[Statement]) -> None:
        word.definition = word.rivals = None
        word.general = word.narrow = word
        if len(definitions) == 1:
            self._define(word, definitions[0])
        elif definitions:
            word.definition, word.rivals = definitions[0], definitions

    def _keys(self, statement: Statement) -> list[tuple[Hashable, ...]]:
        """What a statement is filed under. A broken one counts as what it was meant to be, so as not to cascade."""
        grammar, op = self._source.grammar, statement.op
        name = op.name if op is not None else intent(statement, grammar)
        keys = _annotation_keys(name, statement, grammar) if name in _FILED and statement.word(1) else []
        if op is None:
            keys.append((MEANT, name))
        if statement.has_raw_words:
            words = statement.words
            keys += [(RAW_MENTIONS, word) for word in words if word[0] == "%"]
            firsts = [number for word in words if word[0] == "!" and (number := as_u32(word[1:]) or 0) >> 16]
            for number in firsts + [as_u32(word) or 0 for word in words[2:3] if words[0] == "OpUnknown"]:
                if spelt := grammar.by_number.get(number & 0xFFFF):
                    keys.append((MEANT, spelt.name))
        return keys


def _annotation_keys(name: str, statement: Statement, grammar: Grammar) -> list[tuple[Hashable, ...]]:
    target, is_member = statement.word(1), name in _DECORATING_MEMBER
    if name in MODE_OPCODES:
        return [(MODES, target)]
    if name == "OpGroupDecorate":
        return [(DECORATIONS, each, None) for each in statement.words[2:]]
    if name == "OpGroupMemberDecorate":
        pairs = zip(statement.words[2::2], statement.words[3::2], strict=False)
        return [(DECORATIONS, each, as_u32(member) or 0) for each, member in pairs]
    if is_member and not statement.word(2):
        return []
    key = (DECORATIONS, target, as_u32(statement.word(2).removeprefix("!")) or 0 if is_member else None)
    found = grammar.kinds["Decoration"].enumerants.get(statement.word(3 if is_member else 2))
    return [key] if found is None else [key, (DECORATED_WITH, found.name)]


def _by_opcode(statements: list[Statement]) -> dict[str, list[Statement]]:
    lists: dict[str, list[Statement]] = {}
    for statement in statements:
        if (op := statement.op) is not None:
            if (listed := lists.get(op.name)) is None:
                listed = lists[op.name] = []
            listed.append(statement)
    return lists


def ids_in(statements: list[Statement]) -> set[str]:
    return {name for statement in statements for name in mentioned_ids(statement)}


def mentioned_ids(statement: Statement) -> list[str]:
    names = [word for word in statement.words if word[0] == "%"]
    if statement.op is None:
        names = [id_in(word) for word in names]
        if statement.result is not None:
            names.append(statement.result)
    return names


def id_in(word: str) -> str:
    """The id in a word that starts with `%`, even one that has run into the `=` after it."""
    found = ID_START.match(word)
    return found.group() if found and word[found.end() : found.end() + 1] == "=" else word


def _discard(table: dict[Key, set[Statement]], key: Key, statement: Statement) -> None:
    if key in table:
        table[key].discard(statement)
        if not table[key]:
            del table[key]
