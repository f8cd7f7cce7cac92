"""Modules of awkward shapes, at any size. Each function takes how many of its part there are."""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks.modules import many_functions


class Shape(NamedTuple):
    text: Callable[[int], str]
    size: int  # the largest that is measured
    is_valid: bool  # while it is small enough for SPIR-V's own limits


SHAPES: dict[str, Shape] = {}


def shape(size, is_valid=True):
    def register(text):
        SHAPES[text.__name__.replace("_", "-")] = Shape(text, size, is_valid)
        return text

    return register


def each(count, template, separator="\n"):
    return separator.join(template.format(n=n, next=n + 1, offset=4 * n) for n in range(count))


def shader(body="", head="", entry="", notes="", types="", functions="", interface=""):
    return f"""\
; Version: 1.3
OpCapability Shader
{head}
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" {interface}
{entry}
OpExecutionMode %main OriginUpperLeft
{notes}
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%t0 = OpTypeFloat 32
%procedure = OpTypeFunction %void
%true = OpConstantTrue %bool
%zero = OpConstant %int 0
%one = OpConstant %int 1
{types}
%main = OpFunction %void None %procedure
%entry = OpLabel
{body}
%last = OpIAdd %int %zero %one
OpReturn
OpFunctionEnd
{functions}
"""


def function(name, body=""):
    return f"%{name} = OpFunction %void None %procedure\n%{name}_entry = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"


def buffer(block, notes, types, body=""):
    notes += f"\nOpDecorate {block} Block\nOpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0"
    types += f"\n%pointer = OpTypePointer StorageBuffer {block}\n%data = OpVariable %pointer StorageBuffer"
    return shader(f"%all = OpLoad {block} %data\n{body}", notes=notes, types=types)


def call_chain(count):
    return each(count, function("f{n}", "%c{n} = OpFunctionCall %void %f{next}")) + function(f"f{count}")


# Types


@shape(10_000)
def deep_types(count):
    notes = each(count, "OpDecorate %t{next} ArrayStride 4") + "\nOpMemberDecorate %block 0 Offset 0"
    types = each(count, "%t{next} = OpTypeArray %t{n} %one") + f"\n%block = OpTypeStruct %t{count}"
    return buffer("%block", notes, types)


@shape(10_000)
def deep_structs(count):
    notes = each(count, "OpMemberDecorate %t{next} 0 Offset 0")
    return buffer(f"%t{count}", notes, each(count, "%t{next} = OpTypeStruct %t{n}"))


@shape(10_000, is_valid=False)
def cyclic_types(count):
    types = each(count, "%s{n} = OpTypeStruct %s{next}") + f"\n%s{count} = OpTypeStruct %s0"
    return buffer("%s0", each(count, "OpMemberDecorate %s{n} 0 Offset 0"), types)


@shape(10_000, is_valid=False)
def cyclic_pointers(count):
    link = "OpTypeForwardPointer %p{next} PhysicalStorageBuffer\n%s{n} = OpTypeStruct %p{next}\n"
    types = each(count, link) + each(count - 1, "%p{next} = OpTypePointer PhysicalStorageBuffer %s{next}")
    types += f"\n%p{count} = OpTypePointer PhysicalStorageBuffer %s0"
    return buffer("%s0", each(count, "OpMemberDecorate %s{n} 0 Offset 0"), types)


@shape(10_000, is_valid=False)
def doubling_types(count):
    notes = each(count, "OpMemberDecorate %t{next} 0 Offset 0\nOpMemberDecorate %t{next} 1 Offset 4")
    return buffer(f"%t{count}", notes, each(count, "%t{next} = OpTypeStruct %t{n} %t{n}"))


@shape(10_000)
def doubling_inputs(count):
    types = each(count, "%t{next} = OpTypeStruct %t{n} %t{n}")
    types += f"\n%pointer = OpTypePointer Input %t{count}\n%in = OpVariable %pointer Input"
    return shader(notes="OpDecorate %in Location 0", types=types, interface="%in")


@shape(10_000)
def doubling_constants(count):
    level = "%t{next} = OpTypeArray %t{n} %two\n%c{next} = OpConstantComposite %t{next} %c{n} %c{n}"
    return shader(types="%two = OpConstant %int 2\n%c0 = OpConstant %t0 1\n" + each(count, level))


@shape(16_000)
def wide_struct(count):
    types = f"%block = OpTypeStruct{' %t0' * count}\n%member = OpTypePointer StorageBuffer %t0\n"
    uses = each(count, "%m{n} = OpAccessChain %member %data %i{n}\n%x{n} = OpCompositeExtract %t0 %all {n}")
    notes = each(count, "OpMemberDecorate %block {n} Offset {offset}")
    return buffer("%block", notes, types + each(count, "%i{n} = OpConstant %int {n}"), uses)


@shape(10_000)
def variables_of_a_wide_struct(count):
    notes = each(count, "OpMemberDecorate %block {n} Offset {offset}\nOpDecorate %v{n} DescriptorSet 0")
    notes += "\nOpDecorate %block Block\n" + each(count, "OpDecorate %v{n} Binding {n}")
    types = f"%block = OpTypeStruct{' %t0' * count}\n%pointer = OpTypePointer StorageBuffer %block\n"
    types += each(count, "%v{n} = OpVariable %pointer StorageBuffer")
    return shader(each(count, "%x{n} = OpLoad %block %v{n}"), notes=notes, types=types)


@shape(10_000, is_valid=False)
def overlapping_inputs(count):
    notes = "OpDecorate %block Block\n" + each(count, "OpMemberDecorate %block {n} Location {n}")
    types = f"%block = OpTypeStruct{' %t0' * count}\n%pointer = OpTypePointer Input %block\n"
    types += each(count, "%v{n} = OpVariable %pointer Input")
    return shader(notes=notes, types=types, interface=each(count, "%v{n}", " "))


@shape(16_000)
def wide_constant(count):
    types = f"%size = OpConstant %int {count}\n%array = OpTypeArray %int %size\n"
    types += f"%table = OpConstantComposite %array{' %one' * count}\n%pointer = OpTypePointer Function %array"
    body = each(count, "%v{n} = OpVariable %pointer Function %table") + "\n"
    return shader(body + each(count, "%x{n} = OpCompositeExtract %int %table {n}"), types=types)


@shape(16_000)
def named_members(count):
    notes = each(count, 'OpMemberName %record {n} "m{n}"') + "\n"
    notes += each(count, "OpMemberDecorate %record {n} RelaxedPrecision")
    return shader(notes=notes, types=f"%record = OpTypeStruct{' %t0' * count}")


@shape(10_000)
def logical_copies(count):
    types = "%a0 = OpTypeStruct %t0\n%b0 = OpTypeStruct %t0\n"
    types += each(count, "%a{next} = OpTypeStruct %a{n} %a{n}\n%b{next} = OpTypeStruct %b{n} %b{n}")
    body = f"%a = OpUndef %a{count}\n" + each(count, f"%x{{n}} = OpCopyLogical %b{count} %a")
    return shader(body, types=types).replace("Version: 1.3", "Version: 1.4")


# Control flow


@shape(1000)
def deep_loops(count):
    opening = each(count, "%h{n} = OpLabel\nOpLoopMerge %m{n} %c{n} None\nOpBranchConditional %true %h{next} %m{n}")
    closing = "".join(
        f"OpBranch %c{n}\n%c{n} = OpLabel\nOpBranch %h{n}\n%m{n} = OpLabel\n" for n in reversed(range(count))
    )
    return shader(f"OpBranch %h0\n{opening}\n%h{count} = OpLabel\n{closing}")


def switch(count, separator, after=""):
    cases = each(count, "%b{n} = OpLabel\nOpBranch %done")
    targets = each(count, "{n} %b{n}", separator)
    return shader(f"OpSelectionMerge %done None\nOpSwitch %one %done {targets}\n{cases}\n%done = OpLabel\n{after}")


@shape(16_000)
def switch_on_one_line(count):
    return switch(count, " ")


@shape(16_000)
def switch_on_many_lines(count):
    return switch(count, "\n")


@shape(16_000)
def wide_phi(count):
    return switch(count, " ", "%phi = OpPhi %int %zero %entry " + each(count, "%one %b{n}", " "))


@shape(16_000, is_valid=False)
def incomplete_phis(count):
    return switch(count, " ", each(count, "%phi{n} = OpPhi %int %one %b{n}"))


@shape(16_000, is_valid=False)
def switch_to_nowhere(count):
    return shader(f"OpSwitch %one %entry {each(count, '{n} %b{n}')}\n%done = OpLabel")


@shape(16_000, is_valid=False)
def irreducible_ladder(count):
    rungs = "".join(f"%b{n + 1} = OpLabel\nOpBranchConditional %true %b{n} %b{n + 2}\n" for n in range(count))
    ends = f"OpBranchConditional %true %b0 %b{count}\n%b0 = OpLabel\nOpBranch %b1\n"
    return shader(f"{ends}{rungs}%b{count + 1} = OpLabel")


@shape(16_000, is_valid=False)
def comb(count):
    spine = each(count, "%a{n} = OpLabel\nOpBranchConditional %true %a{next} %b{n}")
    teeth = each(count, "%b{n} = OpLabel\nOpBranch %b{next}")
    end = f"%a{count} = OpLabel\nOpBranch %b0\n"
    return shader(f"OpBranch %a0\n{spine}\n{end}{teeth}\n%b{count} = OpLabel")


@shape(20_000)
def unreachable_blocks(count):
    return shader(each(count, "OpReturn\n%b{n} = OpLabel"))


@shape(10_000)
def long_call_chain(count):
    return shader("%call = OpFunctionCall %void %f0", functions=call_chain(count))


@shape(10_000)
def many_parameters(count):
    parameters = each(count, "%p{n} = OpFunctionParameter %int")
    functions = f"%f = OpFunction %void None %takes\n{parameters}\n%start = OpLabel\nOpReturn\nOpFunctionEnd"
    return shader(types=f"%takes = OpTypeFunction %void{' %int' * count}", functions=functions)


# Many of one thing


@shape(500_000)
def uses_of_one_id(count):
    return shader(each(count // 2, "%x{n} = OpIAdd %int %one %one"))


@shape(100_000, is_valid=False)
def duplicates_of_one_id(count):
    return shader("%x = OpIAdd %int %x %one\n" * count)


@shape(20_000, is_valid=False)
def broken_duplicates(count):
    return shader("%x = OpIAd %int %one %one\n" * count + "%x = OpIAdd %int %one %one\n" * count)


@shape(20_000, is_valid=False)
def duplicates_of_a_type(count):
    return shader(types="%int = OpTypeInt 32 1\n" * count + each(count, "%c{n} = OpConstant %int {n}"))


@shape(20_000, is_valid=False)
def equal_types(count):
    return shader(types=each(count, "%i{n} = OpTypeInt 32 1"))


@shape(20_000, is_valid=False)
def decorations_of_one_id(count):
    types = "%pointer = OpTypePointer Input %t0\n%in = OpVariable %pointer Input"
    return shader(notes=each(count, "OpDecorate %in Location {n}\nOpDecorate %in Flat"), types=types, interface="%in")


@shape(20_000)
def decoration_group(count):
    notes = "OpDecorate %group RelaxedPrecision\n%group = OpDecorationGroup\nOpGroupDecorate %group "
    return shader(each(count, "%x{n} = OpIAdd %int %one %one"), notes=notes + each(count, "%x{n}", " "))


@shape(20_000)
def capabilities(count):
    return shader(head="OpCapability Int64\n" * count + each(count, 'OpExtension "SPV_X_{n}"'))


@shape(10_000)
def entry_points(count):
    entry = each(count, 'OpEntryPoint Vertex %f{n} "f{n}"')
    return shader(entry=entry, functions=each(count, function("f{n}")))


@shape(10_000)
def entry_points_at_one_function(count):
    return shader(entry=each(count, 'OpEntryPoint Fragment %main "f{n}"'))


@shape(10_000)
def entry_points_sharing_calls(count):
    callers = each(count, function("e{n}", "%d{n} = OpFunctionCall %void %f0"))
    return shader(entry=each(count, 'OpEntryPoint Vertex %e{n} "e{n}"'), functions=callers + call_chain(count))


@shape(10_000, is_valid=False)
def execution_modes(count):
    return shader(notes="OpExecutionMode %main DepthGreater\n" * count)


@shape(10_000)
def inputs(count):
    types = "%pointer = OpTypePointer Input %t0\n" + each(count, "%v{n} = OpVariable %pointer Input")
    notes, body = each(count, "OpDecorate %v{n} Location {n}"), each(count, "%x{n} = OpLoad %t0 %v{n}")
    return shader(body, notes=notes, types=types, interface=each(count, "%v{n}", " "))


@shape(20_000)
def equal_names(count):
    return shader(each(count, "%x{n} = OpIAdd %int %one %one"), notes=each(count, 'OpName %x{n} "x"'))


@shape(50_000)
def run_of_lines(count):
    return shader("OpLine %file 1 1\n" * count, notes='%file = OpString "a"')


@shape(50_000)
def run_of_extended_instructions(count):
    body = each(count, "%x{next} = OpExtInst %t0 %glsl Sin %x{n}")
    return shader(body, head='%glsl = OpExtInstImport "GLSL.std.450"', types="%x0 = OpConstant %t0 1")


@shape(20_000)
def chain_of_spec_constants(count):
    chain = "%c0 = OpSpecConstant %int 1\n" + each(count, "%c{next} = OpSpecConstantOp %int IAdd %c{n} %one")
    return shader(types=f"{chain}\n%array = OpTypeArray %int %c{count}")


@shape(20_000)
def chain_of_pointers(count):
    chain = each(count, "%p{next} = OpCopyObject %pointer %p{n}\nOpStore %p{next} %one")
    return shader(f"%p0 = OpVariable %pointer Function\n{chain}", types="%pointer = OpTypePointer Function %int")


@shape(20_000)
def chain_of_variable_pointers(count):
    types = "%pointer = OpTypePointer StorageBuffer %int\n%p0 = OpConstantNull %pointer"
    chain = each(count, "%p{next} = OpSelect %pointer %true %p{n} %p0\nOpStore %p{next} %one")
    return shader(chain, head="OpCapability VariablePointers", types=types)


@shape(20_000)
def untyped_loads(count):
    head = 'OpCapability UntypedPointersKHR\nOpExtension "SPV_KHR_untyped_pointers"'
    notes = "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"
    notes += "OpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0"
    types = "%block = OpTypeStruct %t0\n%pointer = OpTypeUntypedPointerKHR StorageBuffer\n"
    types += "%data = OpUntypedVariableKHR %pointer StorageBuffer %block"
    return shader(each(count, "%x{n} = OpLoad %block %data"), head=head, notes=notes, types=types)


@shape(20_000)
def debug_lines(count):
    head = 'OpExtension "SPV_KHR_non_semantic_info"\n%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"'
    notes = '%file = OpString "a"\n%text = OpString "' + "abc;\n" * count + '"'
    types = "%uint = OpTypeInt 32 0\n%source = OpExtInst %void %debug DebugSource %file %text\n"
    types += each(count, "%u{next} = OpConstant %uint {next}")
    body = each(count, "%l{n} = OpExtInst %void %debug DebugLine %source %u{next} %u{next} %u1 %u1")
    return shader(body, head=head, notes=notes, types=types)


@shape(10_000)
def derivatives_under_many_entry_points(count):
    callers = each(count, function("e{n}", "%d{n} = OpFunctionCall %void %f"))
    body = "%x = OpUndef %t0\n" + each(count, "%x{n} = OpDPdx %t0 %x")
    head = 'OpCapability ComputeDerivativeGroupQuadsKHR\nOpExtension "SPV_KHR_compute_shader_derivatives"'
    entry = each(count, 'OpEntryPoint GLCompute %e{n} "e{n}"') + '\nOpEntryPoint Vertex %v "v"'
    notes = each(count, "OpExecutionMode %e{n} LocalSize 2 2 1\nOpExecutionMode %e{n} DerivativeGroupQuadsKHR")
    return shader(head=head, entry=entry, notes=notes, functions=callers + function("f", body) + function("v"))


@shape(2000)
def modules(count):
    return ("; SPIR-V\n" + shader()) * count


# Text


@shape(100_000)
def module_on_one_line(count):
    *header, code = many_functions(count).split("\n", 2)
    return "\n".join([*header, code.replace("\n", " ")])


@shape(30_000, is_valid=False)
def errors_on_one_line(count):
    # Names of one length, since a longer name takes more work to find a suggestion for.
    return shader(each(count, "%x{n:05} = OpIAdd %int %one %y{n:05}", " ") + " ; é")


@shape(100_000, is_valid=False)
def type_error_on_every_line(count):
    return shader(each(count, "%x{n} = OpIAdd %int %one %true"))


@shape(30_000, is_valid=False)
def undefined_id_on_every_line(count):
    return shader(each(count, "%value{n} = OpIAdd %int %one %vaule{n}"))


@shape(30_000, is_valid=False)
def misspelt_opcode_on_every_line(count):
    return shader(each(count, "%x{n} = OpIAd %int %one %one"))


@shape(100_000, is_valid=False)
def prose(count):
    return shader(each(count, "and so on, for the {n}th time"))


@shape(100_000, is_valid=False)
def unclosed_quotes(count):
    return shader(each(count, 'OpName %one "x{n}'))


@shape(100_000, is_valid=False)
def escaped_quotes(count):
    return shader('OpName %one \\"x "\\\n' * count)


@shape(100_000)
def comment_header(count):
    return "; spirv-ls: ignore=unused-id\n" * count + shader()


@shape(200_000)
def long_string(count):
    return shader(notes='%text = OpString "' + "\n" * count + '"')


@shape(300_000, is_valid=False)
def long_words(count):
    zeros, name = "0" * count, "ab" * (count // 2)
    numbers = [f"{zeros}9", f"0x{zeros}g", f"1{zeros}", f"0.{zeros}1", f"0x1p{zeros}x", f"0x1{zeros}p0"]
    types = "\n".join(f"%c{n}{t} = OpConstant %{t} {word}" for n, word in enumerate(numbers) for t in ("int", "t0"))
    return shader(f"%{name} = OpIAdd %int %one %{name}c\nOp{name.title()}\n%x = OpLoad %int %one {name}", types=types)


@shape(300_000, is_valid=False)
def long_comments(count):
    blanks, repeats = " " * count, count // 20
    header = f"; RUN:{' --target-env' * repeats}\n; spirv-ls: a{blanks}b\n{';' * count}\n; spirv-ls: {'a ' * repeats}\n"
    return header + shader(
        f'OpNop %one {"; spirv-ls: ignore=a" * repeats}"\nOpNop %one ; spirv-ls: ignore={"a" * count}"'
    )
