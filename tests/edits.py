"""Random edits, and what must be the same after them as in a fresh analysis."""

import re

from spirv_ls.syntax.scanner import Span

PIECES = [
    *'""\\;=%!,() \t\n\n\n\rxO01|é😀\0',
    *["\r\n", " = ", "Op", '"a b"', "; Version: 1.0\n", "OpUnknown(17, 2) 1\n", "!0x20011 !1\n", "%new = "],
    *["OpFunctionEnd\n", "OpReturn\n", "%fresh = OpLabel\n", "OpCapability Kernel\n", "OpNoLine\n"],
]


def place(lines, offset):
    for number, line in enumerate(lines):
        if offset < len(line) or number == len(lines) - 1:
            return number, min(offset, len(line.rstrip("\r\n")))
        offset -= len(line)


def random_edit(random, lines):
    """A span and its replacement: a few characters, a word, or whole lines."""
    text, choice = "".join(lines), random.random()
    if choice < 0.45:
        start = random.randint(0, len(text))
        end = min(start + random.choice([0, 0, 1, 1, 2, 5, 60]), len(text))
        return Span(*place(lines, start), *place(lines, end)), random.choice(
            ["", random.choice(PIECES), random.choice(PIECES)]
        )
    words = list(re.finditer(r"\S+", text))
    if choice < 0.75 and words:
        word = random.choice(words)
        first = word[0][0]
        alike = [other[0] for other in words if other[0][0] == first or (first + other[0][0]).isdigit()]
        return Span(*place(lines, word.start()), *place(lines, word.end())), random.choice(alike)
    first = random.randrange(len(lines))
    end = min(first + random.choice([0, 0, 1, 1, 4]), len(lines) - 1)
    copied = random.randrange(len(lines))
    return Span(first, 0, end, 0), "".join(lines[copied : copied + random.choice([0, 1, 1, 3])])


def block_edits(random, lines):
    """Edits, to be made in turn, that move, copy, remove or add whole blocks, functions or lines."""
    starts = [at for at, line in enumerate(lines) if re.search(r"Op(Label|Function|FunctionEnd)\b", line)]
    edges = sorted({*starts, *(at + 1 for at in starts if "End" in lines[at]), len(lines) - 1} - {len(lines)})
    if random.random() < 0.25:
        near = random.randrange(len(lines))
        edges = range(max(near - 4, 0), near + 1)
    at = random.randrange(len(edges))
    first, end = edges[at], edges[min(at + random.choice([1, 1, 1, 2, 3]), len(edges) - 1)]
    to = random.choice(edges) if random.random() < 0.8 else random.randrange(len(lines))
    block, choice = "".join(lines[first:end]), random.random()
    cut, paste = (Span(first, 0, end, 0), ""), (Span(to, 0, to, 0), block)
    if choice < 0.2:
        target = random.choice(re.findall(r"%\w+", lines[to]) or ["%nowhere"])
        return [(paste[0], f"%new_{to} = OpLabel\n" + random.choice([f"OpBranch {target}\n", "OpReturn\n", ""]))]
    if choice < 0.4 or first <= to <= end:
        return [random.choice([cut, paste])]
    if choice < 0.7:
        return [cut, paste] if to < first else [paste, cut]
    low, high = min(to, first), max(to, end)  # as an editor's command to move lines does it
    moved = block + "".join(lines[low:first]) if to < first else "".join(lines[end:high]) + block
    return [(Span(low, 0, high, 0), moved)]


def broken(random, text):
    """The text with a few of the lines that give it its shape lost, doubled or misspelt, and with wrong operands."""
    lines = text.splitlines(keepends=True)
    shaping = [at for at, line in enumerate(lines) if re.search("Op(Label|Function|Return|Branch|Graph|.*Merge)", line)]
    for at in random.sample(shaping, min(len(shaping), random.choice([0, 1, 1, 2, 4]))):
        lines[at] = random.choice(["", "", lines[at] * 2, re.sub(r"(Op\w+)\w", r"\1", lines[at])])
    code = range(min(shaping, default=len(lines)), len(lines))
    results = [name for at in code for name in re.findall(r"(%\w+) =", lines[at])]
    for at in random.sample(code, min(len(code), random.choice([0, 3, 8]))) if results else ():
        lines[at] = re.sub(r"%\w+(?=\s*$)", random.choice(results), lines[at])
    return "".join(lines)


def offsets(lines, span):
    return tuple(sum(map(len, lines[:line])) + column for line, column in (span[:2], span[2:]))


def syntax_of(source):
    return [(s.words, s.op, s.result, s.line_starts, s.opens_chunk, source.spans(s)) for s in source.statements]


def index_of(module):
    numbers = {statement: number for number, statement in enumerate(module.source.statements)}
    index = module.index

    def table(entries, order):
        return {key: order(numbers[statement] for statement in entries[key]) for key in entries if entries[key]}

    return [
        *(table(entries, list) for entries in (index.definitions, index.skeleton.lists)),
        *(table(entries, list) for entries in (index.mentions, index.by_opcode)),
        table(index.filed, set),
        {word.text: (word.general.text, word.narrow.text) for s in module.source.statements for word in s.terms},
        list(index.names.starting_with("%")),
    ]
