"""What the specification forbids and spirv-val lets pass. Such modules are in use, so these faults are only warnings.

Rules follow the specification and report errors. Where spirv-val may differ, a rule names a row of `Quirk` and gives it
what the row asks for. Nothing else makes a rule's error a warning, but for a Vulkan target that is only assumed.
"""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from enum import Enum
from functools import cache
from itertools import takewhile

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import without_array
from spirv_ls.model.decorations import Decoration, lacks
from spirv_ls.model.entry_points import entry_points_using
from spirv_ls.model.execution_models import WITH_LOCATIONS
from spirv_ls.model.facts import Facts
from spirv_ls.model.layout import ADDRESS_SPACE, Extent, Member, Packing
from spirv_ls.model.locations import Claim, footprint
from spirv_ls.model.types import Type, counts_agree
from spirv_ls.model.variables import Variable
from spirv_ls.spec.model import Opcode
from spirv_ls.syntax.statement import opcode_name

_ID_VECTOR = "OpTypeVectorIdEXT"
_OUTER_PRODUCT = "OpCooperativeVectorOuterProductAccumulateNV"
_REFLECTION = "NonSemantic.ClspvReflection"
_FIRST_IGNORED_LOCATION = 4096
_PASS_AS_VALUES = ("OpString", "OpExtInstImport", "OpDecorationGroup")
_UNCHECKED_RAYS = (
    *("OpTraceNV", "OpTraceMotionNV", "OpTraceRayMotionNV", "OpExecuteCallableNV"),
    *(f"OpHitObjectRecord{what}MotionNV" for what in ("Hit", "HitWithIndex", "Miss")),
)
_CHECKED_ON_VALUES = ("Uniform", "UniformId", "NoSignedWrap", "NoUnsignedWrap")
_CHECKED_ON_MEMBERS = (*_CHECKED_ON_VALUES, "FPRoundingMode")
_CHECKED_IN_GROUPS = (
    *("Block", "BufferBlock", "Location", "Component", "RelaxedPrecision", "NonWritable", "NonReadable"),
    *_CHECKED_ON_VALUES,
)
_CHECKED_FOR_REPEATS = ("OpDecorate", "OpMemberDecorate", "OpMemberDecorateIdEXT")


def _cooperative_operands_pass(operands: Iterable[Type], result: Type, is_signless: bool) -> bool:
    """It looks only at the sizes of cooperative vectors, and at the widths in integer cooperative matrices."""

    def passes(found: Type) -> bool:
        is_as_wide = found.is_composite and not found.is_struct and found.element.width == result.element.width
        if result.is_cooperative_matrix:
            return is_signless and is_as_wide and not (found.is_vector and found.count)
        return found.op == _ID_VECTOR and counts_agree(found.count, result.count) and (is_as_wide or not is_signless)

    is_cooperative = result.is_cooperative_matrix or result.op == _ID_VECTOR
    return is_cooperative and all(map(passes, operands))


def _index_passes(index: Type) -> bool:
    return index.is_pointer or any(part.is_composite or (part.is_int and part.width == 32) for part in index.parts)


def _derivatives_pass(facts: Facts, op: Opcode) -> bool:
    return op.category == "Derivative" and not facts.has_extension("SPV_KHR_compute_shader_derivatives")


def _repeat_passes(own: Decoration, other: Decoration) -> bool:
    if own.instruction.op.name not in _CHECKED_FOR_REPEATS:
        return True
    if {own.name, other.name} == {"FPFastMathMode", "NoContraction"}:  # the one pair that it finds through a group
        return other.applied_by.position >= own.statement.position
    return opcode_name(other.applied_by) not in _CHECKED_FOR_REPEATS


def _repeated_built_in_passes(facts: Facts, name: str, *both: Variable) -> bool:
    if name == "CullPrimitiveEXT" and all(entry_points_using(facts, variable.name) for variable in both):
        return False
    return any(each.data and each.data.is_array and lacks(facts, each.name, "BuiltIn") for each in both)


def _overlap_passes(facts: Facts, location: int, *both: Claim) -> bool:
    def is_skipped(claim: Claim) -> bool:
        """Of some arrays of vectors, it counts just one vector in every `step` locations."""
        components, step = claim.taken.components, 1
        if components and claim.type is not None and not claim.is_member:
            step = footprint(facts, without_array(claim.type)).locations
        elif components >= 4:
            step = claim.taken.locations
        return (location - claim.location.value) % max(step, 1) >= (2 if components > 4 else 1)

    return location >= _FIRST_IGNORED_LOCATION or any(map(is_skipped, both))


class Quirk(Enum):
    """Each row is a fault, and a test of the cases in which spirv-val misses it. With no test, it misses all."""

    # Modules and functions
    CAPABILITY = "a capability that Vulkan lacks", lambda target: target == "vulkan1.1spv1.4"
    IMPORT_VERSION = "a set's wrong version", lambda name, is_used: name == _REFLECTION and not is_used
    FILE_OPERAND = "a file that is no string", lambda opcode: opcode == "OpSource"
    PARAMETER_COUNT = "parameters unlike the function type's", lambda given, wanted: given == wanted[: len(given)]
    REPEATED_CASE = "two cases of a switch with one value"

    # Values
    UNCHECKED_OPERANDS = "a wrong type in an instruction that it does not look into"
    VOID_OPERAND = "a `void` result as an operand"
    NOT_A_VALUE = "an operand that is no value", lambda opcode: opcode in _PASS_AS_VALUES
    SIGNEDNESS = "an integer type's invalid signedness", lambda width: width != 32
    ADDRESS_COUNT = "a conversion between unequal numbers of pointers and integers", lambda result: not result.is_vector
    RUNTIME_ARRAY_VALUE = "a runtime array as a value", lambda opcode: opcode != "OpCompositeConstruct"
    CONSTITUENT_TYPE = "a wrong constituent", lambda opcode, count: opcode == "OpCompositeConstruct" and count is None
    INDEX_RANGE = "an index past the end", lambda *composites: any(each.op == _ID_VECTOR for each in composites)
    ELEMENT_TYPE = "an `Element` that is no integer", lambda opcode: opcode == "OpInBoundsPtrAccessChain"
    COOPERATIVE_ARITHMETIC = "operands unlike the result", _cooperative_operands_pass
    COOPERATIVE_BITCAST = "a bitcast between cooperative matrices of unequal widths"
    ACCUMULATOR_RESULT = "a product of cooperative matrices that is no accumulator"
    PRODUCT_INPUT = "a product's `Input` that is no cooperative vector"
    PRODUCT_STRIDE = "a `MatrixStride` that is no 32-bit integer", lambda opcode: opcode != _OUTER_PRODUCT
    PRODUCT_CONSTANT = "a product's operand that is no constant", lambda opcode: opcode == _OUTER_PRODUCT
    SUB_ARRAY_INDEX = "a sub-array's index that is no 32-bit integer", _index_passes
    LINE_LENGTH = "packed elements, as many as unpacked", lambda of_accumulator, n, line: of_accumulator and n == line
    OUT_OF_BOUNDS_VALUE = "a default unlike the element", lambda t, element: not t.is_struct and element in t.parts

    # Stages
    UNCHECKED_SCOPE = "an invalid scope outside barriers and non-uniform group instructions"
    RAY_OPERAND = "a wrong operand of a ray tracing instruction", lambda opcode: opcode in _UNCHECKED_RAYS
    DERIVATIVE_MODE = "derivatives outside `Fragment` with no mode", _derivatives_pass

    # Decorations
    GROUP_TARGET = "a wrong target", lambda applied: applied.group_use and applied.name not in _CHECKED_IN_GROUPS
    GROUP_ON_MEMBER = "a group's decoration that no member can have", lambda name: name not in _CHECKED_ON_MEMBERS
    LATE_IN_GROUP = "a decoration that joins a group after its use"
    NO_SUCH_MEMBER = "a member that is not there", lambda opcode: opcode == "OpMemberDecorateString"
    DECORATION_FORM = "a string instruction with no string, or `OpMemberDecorate` with an id"
    REPEATED_DECORATION = "a repeated or conflicting decoration", _repeat_passes
    IMPORT_INITIALIZER = "an imported variable's initializer", lambda opcode: opcode == "OpUntypedVariableKHR"
    LAYOUT = "a wrong offset or stride", lambda at, found_by_lenient_packing: at not in found_by_lenient_packing

    # Interfaces
    BUILT_IN = "any misuse of a built-in", lambda row: row.is_niche
    UNUSED_BUILT_IN = "the wrong type for a built-in that may be per vertex, while no entry point uses it"
    HEAP_STORAGE = "a built-in's storage class", lambda is_heap, opcode: is_heap and opcode != "OpUntypedVariableKHR"
    REPEATED_BUILT_IN = "a built-in twice, of which one is in an array of blocks", _repeated_built_in_passes
    LOCATION_OVERLAP = "two variables at one location", _overlap_passes
    FRAGMENT_DECORATION = "a decoration for `Fragment` in another stage", lambda model: model not in WITH_LOCATIONS
    PER_PRIMITIVE = "`PerPrimitiveEXT` in the wrong direction", lambda facts: not facts.declares("MeshShadingEXT")
    NOT_FLAT = "an input that must be `Flat`", lambda found: found.is_vector and not found.element.is_int

    def __init__(self, fault: str, is_missed: Callable[..., object] = lambda: True) -> None:
        self.is_missed = is_missed

    def __call__(self, cx: Context, *case: object) -> AbstractContextManager[None]:
        """If spirv-val misses this case, what is reported inside is a warning and does not end the rule."""
        return cx.as_warnings() if self.is_missed(*case) else nullcontext()


class LenientPacking(Packing):
    """The layout rules as spirv-val applies them."""

    assumed_length = 1

    def struct_alignment(self, facts: Facts, struct: Type) -> int:
        """A relaxed vector lowers the alignment of its struct too, and an empty struct has none."""
        needed = [self.member_alignment(facts, member) for member in self.members(facts, struct.name)]
        return max([self.least_alignment, *needed]) if struct.operands else 1

    def room(self, member: Member, own: Extent) -> int:
        """It overlooks the padding that ends a row-major matrix."""
        return (own.size or 0) if member.type.is_matrix else super().room(member, own)

    def placed_members(self, facts: Facts, struct: str) -> list[Member]:
        """Its 32-bit sums wrap around, so it finds nothing wrong from there on."""

        def fits(member: Member) -> bool:
            return (member.offset or 0) + (self.extent(facts, member.type, member.matrix).size or 1) < ADDRESS_SPACE

        return list(takewhile(fits, super().placed_members(facts, struct)))

    def accepts_stride(self, facts: Facts, applied: Decoration | None, element: Extent) -> bool:
        """It takes the largest array stride to mean "not yet known"."""
        is_of_array = applied is not None and applied.name != "MatrixStride"
        is_sentinel = is_of_array and self.bytes_given(facts, applied) == ADDRESS_SPACE - 1
        return is_sentinel or super().accepts_stride(facts, applied, element)


@cache
def lenient(packing: Packing) -> Packing:
    return LenientPacking(packing.base, packing.is_relaxed)
