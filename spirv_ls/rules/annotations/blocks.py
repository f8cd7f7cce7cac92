"""Structs that are decorated as blocks: where they can stand, and how they share workgroup memory."""

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import declared, is_runtime_array, part_of
from spirv_ls.model.decorations import Decoration, block_decoration, decoration, lacks
from spirv_ls.model.entry_points import entry_point
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.layout_uses import BLOCK_DECORATIONS, Use, variable_uses
from spirv_ls.model.types import Type
from spirv_ls.model.variables import entry_points_listing, listed_variables
from spirv_ls.rules.annotations.dispatch import decoration_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import a_or_an
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related, Statement
from spirv_ls.syntax.wording import one_of, quote

CODE = "block-decoration"

_EXPLICIT = "WorkgroupMemoryExplicitLayoutKHR"


@decoration_rule(CODE, "Block BufferBlock")
def nested_block(cx: Context, target: Operand, applied: Decoration) -> None:
    struct = cx.type_named(target)
    for number, operand in enumerate(struct.operands):
        if (member := part_of(struct, number)) and (inner := cx.facts.fold(_block_within, member)):
            at = Related(struct.declaration.statement, operand.index, "")
            message = f"blocks do not nest, but member {number} of the block {quote(struct.name)} holds one"
            cx.error(at, message, applied.related, inner.related)


def _block_within(facts: Facts, found: Type, parts: list[Decoration | None]) -> Decoration | None:
    return (block_decoration(facts, found.name) if found.is_struct else None) or next(filter(None, parts), None)


@decoration_rule("forbidden-layout", "ArrayStride ArrayStrideIdEXT")
def array_of_blocks(cx: Context, target: Operand, applied: Decoration) -> None:
    array = cx.type_named(target)
    if array.op not in ("OpTypeArray", "OpTypeRuntimeArray") or not cx.facts.declares("Shader"):
        return
    if array.element.is_struct and (block := block_decoration(cx.facts, array.element.name)):
        message = f"{quote(array.name)} is an array of blocks, each a resource of its own, so it can have no stride"
        cx.error(applied.related, message, block.related, *cx.defined(target))


@rule(CODE, VARIABLES, naming=BLOCK_DECORATIONS)
def buffer_is_a_block(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[0].name
    use = _first_buffers(cx.facts).get(cx.statement) if cx.vulkan else None
    if use is None:
        return
    struct, wanted = use.type, BLOCK_DECORATIONS[storage]
    vuid = f"StandaloneSpirv-{'Uniform-06676' if storage == 'Uniform' else 'PushConstant-06675'}"
    if storage == "StorageBuffer" and (older := decoration(cx.facts, struct.name, "BufferBlock")):
        message = f"`BufferBlock` is only for `Uniform`: in `{storage}`, {quote(struct.name)} must be a `Block`"
        cx.vulkan_error(use.related, vuid, message, older.related, declared(struct))
    elif lacks(cx.facts, struct.name, *wanted) and not _is_reported_elsewhere(cx.facts, struct):
        message = f"{quote(struct.name)} is the type of {a_or_an(storage)} variable, so it must be decorated with "
        cx.vulkan_error(use.related, vuid, message + one_of(wanted), declared(struct))


def _is_reported_elsewhere(facts: Facts, struct: Type) -> bool:
    """A struct that ends in a runtime array and is no block is reported at its declaration."""
    return any(map(is_runtime_array, struct.parts[-1:])) and lacks(facts, struct.name, "Block", "BufferBlock")


@query
def _first_buffers(facts: Facts) -> dict[Statement, Use]:
    """The first variable to put each struct, or an array of it, in each storage class that needs a block."""
    found: dict[tuple[Type, str], Use] = {}
    for use in variable_uses(facts):
        is_array = use.type.is_array and use.storage != "PushConstant"
        for struct in use.type.parts if is_array else [use.type]:
            if struct.is_struct and use.storage in BLOCK_DECORATIONS:
                found.setdefault((struct, use.storage), use._replace(type=struct))
    return {use.statement: use for use in found.values()}


@rule(CODE, "OpUntypedVariableKHR", naming=["Workgroup"])
def untyped_workgroup_variable(cx: Context, inst: Instruction) -> None:
    if len(inst.operands) < 2 or not cx.facts.declares("Shader"):
        return
    data = inst.operands[1]
    if not cx.type_named(data).is_struct or lacks(cx.facts, data.text, "Block"):
        message = f"in a shader, an untyped `Workgroup` variable must hold a `Block`, which {quote(data.text)} is not"
        if entry_points_listing(cx.facts, cx.statement.name):
            cx.error(data, message, *cx.defined(data))
        else:
            cx.vulkan_error(data, "StandaloneSpirv-None-10684", message, *cx.defined(data))


@rule(CODE, "OpEntryPoint")
def workgroup_blocks(cx: Context, inst: Instruction) -> None:
    facts, entry = cx.facts, entry_point(inst)
    shared = [(v, v.data) for v in listed_variables(facts, entry) if v.storage == "Workgroup" and v.data is not None]
    blocks = [variable for variable, data in shared if data.is_struct and decoration(facts, data.name, "Block")]
    because = (entry.related, *cx.defined(inst.operands[1]))
    if not blocks:
        return
    if not facts.has_capability(_EXPLICIT):
        message = f"a `Workgroup` variable can hold a `Block` only with the capability `{_EXPLICIT}`"
        cx.fail(blocks[0].related, message, *because)
    if facts.has_capability("UntypedPointersKHR"):
        return
    for variable, data in shared:
        name = variable.name
        if lacks(facts, data.name, "Block"):
            message = f"{quote(name)} must hold a `Block`, as another `Workgroup` variable of its entry point does"
            cx.error(variable.related, message, blocks[0].related, *because)
        elif len(blocks) > 1 and lacks(facts, name, "Aliased"):
            message = f"an entry point's `Workgroup` blocks share their memory, so {quote(name)} must be `Aliased`"
            cx.error(variable.related, message, *because)
