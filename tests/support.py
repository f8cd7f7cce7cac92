"""A test is a small text, with the diagnostics that it expects marked in comments:

    %sum = OpIAdd %u32 %u0 %f0
    ;                      ^^^ arithmetic-type: `%f0` is `f32`

The carets mark the range. The text after the code must be part of the message. A warning has `warning` before its
code. A diagnostic that is not marked fails the test, like one that is missing.
"""

import re
import struct
from collections import defaultdict
from textwrap import dedent

from spirv_ls.analysis.module import Module, assemble
from spirv_ls.rules import RULES
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.spec.sections import Section, section_of
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source

LONGEST_EDITED = 8000  # characters; the cases of the universal limits are too long for each line to be edited
MARKER = re.compile(r" *;? *?(\^+) (?:(warning|hint) )?([a-z-]+)(?:: (.*))?")

TYPES = """
%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%i32 = OpTypeInt 32 1
%u64 = OpTypeInt 64 0
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%v2bool = OpTypeVector %bool 2
%v2u32 = OpTypeVector %u32 2
%v2f32 = OpTypeVector %f32 2
%v3f32 = OpTypeVector %f32 3
%m2x3 = OpTypeMatrix %v3f32 2
%m3x2 = OpTypeMatrix %v2f32 3
%true = OpConstantTrue %bool
%u0 = OpConstant %u32 0
%u1 = OpConstant %u32 1
%u2 = OpConstant %u32 2
%i0 = OpConstant %i32 0
%long0 = OpConstant %u64 0
%f0 = OpConstant %f32 0
%d0 = OpConstant %f64 0
%b2 = OpConstantNull %v2bool
%uv2 = OpConstantNull %v2u32
%v2 = OpConstantNull %v2f32
%v3 = OpConstantNull %v3f32
%m23 = OpConstantNull %m2x3
%m32 = OpConstantNull %m3x2
%pair = OpTypeArray %f32 %u2
%record = OpTypeStruct %u32 %v3f32
%p_u32 = OpTypePointer Function %u32
%p_f32 = OpTypePointer Function %f32
%p_record = OpTypePointer Function %record
%procedure = OpTypeFunction %void
"""


def analyse(text, editable=False, shares=True, **settings):
    flags = {key.replace("_", "-"): value for key, value in settings.items()}
    return Module(Source(text, bundled_grammar()), RULES, Configuration(flags), editable, shares)


def binary_of(text, **settings):
    module = analyse(text, **settings)
    return assemble(module.source, module.settings)[0]


def words_of(text, **settings):
    """The words after the header."""
    binary = binary_of(text, **settings)
    return None if binary is None else list(struct.unpack(f"<{len(binary) // 4}I", binary))[5:]


def expect_marked(text, diagnostics):
    """`diagnostics` is a function of the text without its marker lines."""
    lines, expected = [], []
    for line in text.split("\n"):
        if marker := MARKER.fullmatch(line):
            place = (len(lines) - 1, marker.start(1), marker.end(1))
            expected.append(((*place, marker[2] or "error", marker[3]), marker[4] or ""))
        else:
            lines.append(line)
    found = [
        ((d.span.line, d.span.column, d.span.end_column, d.severity.name.lower(), d.code), d.message)
        for d in diagnostics("\n".join(lines))
    ]
    shown = "\n".join(
        f"{lines[key[0]]}\n{' ' * key[1]}{'^' * (key[2] - key[1])} {key[3:]} {said}" for key, said in found
    )
    assert sorted(key for key, _ in found) == sorted(key for key, _ in expected), shown
    for (_, message), (_, part) in zip(sorted(found), sorted(expected), strict=True):
        assert part in message, shown


def diagnostics_every_way(text, **settings):
    """Those of a text, which must not depend on statements sharing a verdict, nor on the edits that led to it."""
    found = analyse(text, **settings).diagnostics()
    assert analyse(text, shares=False, **settings).diagnostics() == found, "without sharing"
    edited = analyse(text, editable=True, **settings)
    expected, lines = edited.diagnostics(), list(edited.source.lines)
    for number, line in enumerate(lines[:-1] if len(text) <= LONGEST_EDITED else ()):
        if line.strip() and line not in TYPES:
            edited.edit(Span(number, 0, number + 1, 0), "")
            fresh = analyse(edited.source.text, editable=True, **settings)
            assert edited.diagnostics() == fresh.diagnostics(), f"after deleting {line}"
            for module in (edited, fresh):
                module.edit(Span(number, 0, number, 0), line)
                assert module.diagnostics() == expected, f"after restoring {line}"
    return found


def check(text, **settings):
    """Expect exactly the marked diagnostics of a whole module."""
    expect_marked(dedent(text), lambda plain: diagnostics_every_way(plain, **settings))


def module_with(body="", *, head="", annotations="", declarations="", functions=""):
    """A valid library module around the given parts. `body` ends up in one block of `%main`."""
    return (
        f"OpCapability Shader\nOpCapability Linkage\nOpCapability Int64\nOpCapability Float64\n{dedent(head)}\n"
        f"OpMemoryModel Logical GLSL450\n{dedent(annotations)}\n{TYPES}{dedent(declarations)}\n"
        f"%main = OpFunction %void None %procedure\n%entry = OpLabel\n{dedent(body)}\nOpReturn\nOpFunctionEnd\n"
        f"{dedent(functions)}"
    )


def check_body(body="", *, settings=None, **parts):
    """Expect exactly the marked diagnostics of `module_with` these parts."""
    check(module_with(body, **parts), **(settings or {}))


def completed(fragment):
    """A whole module from the lines that matter, each put in its section. With an OpMemoryModel, it is whole already.

    Loose instructions go into `%main`, and the ids of TYPES are declared. Marker lines stay with the line above.
    """
    fragment = dedent(fragment)
    if "OpMemoryModel" in fragment:
        return fragment
    comments, parts, section, in_function = [], defaultdict(list), None, False
    for line in fragment.split("\n"):
        found = re.match(r"\s*(?:%\S+ = )?(Op\w+)", line)
        if op := found and bundled_grammar().opcodes.get(found[1]):
            is_global = "Variable" in op.name and not re.search(r" Function\b", line)
            section = Section.DECLARATIONS if is_global else section_of(op)
            section = "functions" if in_function or op.name == "OpFunction" else section
            in_function = section == "functions" and op.name != "OpFunctionEnd"
        (comments if section is None else parts[section]).append(line)

    def lines(first, last):
        return "\n".join(line for section in Section if first <= section <= last for line in parts[section])

    text = module_with(
        lines(Section.FUNCTIONS, Section.FUNCTIONS),
        head=lines(Section.CAPABILITIES, Section.IMPORTS),
        annotations=lines(Section.SAMPLER_ADDRESSING, Section.ANNOTATIONS),
        declarations=lines(Section.DECLARATIONS, Section.DECLARATIONS),
        functions="\n".join(parts["functions"] + parts[Section.GRAPHS]),
    )
    if parts[Section.ENTRY_POINTS]:
        text = text.replace("OpCapability Linkage\n", "", 1)
    return "\n".join([*comments, text])


def check_fragment(fragment, **settings):
    """Expect exactly the marked diagnostics of the `completed` fragment."""
    check(completed(fragment), **settings)
