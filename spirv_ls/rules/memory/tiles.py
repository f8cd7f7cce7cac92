"""Variables in the storage classes of tile memory."""

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import lacks
from spirv_ls.model.facts import Facts
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import cited
from spirv_ls.rules.memory.variables import storage_and_type, type_operand
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Statement, opcode_name
from spirv_ls.syntax.wording import quote


@rule("variable-type", "OpVariable", naming=["TileImageEXT", "TileAttachmentQCOM"])
def tile_type(cx: Context, inst: Instruction) -> None:
    storage, held = storage_and_type(cx, inst)
    while storage == "TileImageEXT" and held.is_array:
        held = held.element
    dimensionality = held.declaration.operand("Dim").name if held.op == "OpTypeImage" else None
    if storage == "TileImageEXT" and dimensionality != "TileImageDataEXT":
        vuid, wanted = "None-08724", "images of dimensionality `TileImageDataEXT`"
    elif storage != "TileAttachmentQCOM" or dimensionality is None:
        return
    elif dimensionality != "2D":
        vuid, wanted = "OpTypeImage-10693", "a `2D` image"
    elif held.declaration.operand("Sampled").number == 0 and not cx.target_is(
        "vulkan"
    ):  # which refuses the type itself
        vuid, wanted = "OpTypeImage-10694", "an image whose `Sampled` is 1 or 2"
    else:
        return
    at, message = type_operand(inst), f"a variable in `{storage}` must hold {wanted}, but this one holds `{held}`"
    cx.error(at, message + cited(cx, f"StandaloneSpirv-{vuid}"), *cx.defined(at))


@rule("storage-class", VARIABLES, naming=["TileAttachmentQCOM"])
def tile_attachment(cx: Context, inst: Instruction) -> None:
    storage_and_type(cx, inst)
    facts, name = cx.facts, cx.statement.name
    if lacks(facts, name, "DescriptorSet") or lacks(facts, name, "Binding"):
        message = f"the tile attachment {quote(name)} needs both `DescriptorSet` and `Binding`"
        cx.error(0, message + cited(cx, "StandaloneSpirv-TileAttachmentQCOM-10695"))
    for load in _users(facts, name, "OpLoad"):
        for asking in _users(facts, load.name, "OpImageQuery"):
            message = f"{quote(name)} is a tile attachment, which cannot be queried"
            where = Related(cx.statement, 0, f"{quote(name)} is defined here")
            cx.error(
                Related(asking, asking.opcode_index, ""),
                message + cited(cx, "StandaloneSpirv-TileAttachmentQCOM-10697"),
                where,
            )


def _users(facts: Facts, name: str, family: str) -> list[Statement]:
    return [user for user in facts.users(name) if opcode_name(user).startswith(family)]
