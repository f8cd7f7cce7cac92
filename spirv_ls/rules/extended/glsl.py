"""GLSL.std.450."""

from functools import partial

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Type, counts_agree
from spirv_ls.rules.extended import call_types as s
from spirv_ls.rules.extended.call_types import CODE, argument, check_call, pointer_to, result_of, whole
from spirv_ls.rules.extended.sets import Call, extended_rule
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import RESULT, Pattern, lanes, shape
from spirv_ls.rules.shared.reach import only_in_models
from spirv_ls.syntax.wording import quote

GLSL = "GLSL.std.450"
type_rule = partial(s.type_rule, GLSL)


def _vector(count: int, kind: str) -> Pattern:
    return p.vector_of(count, p.F32 if kind == "float" else p.INT32, f"a vector of {count} 32-bit {kind}s")


_NARROW_FLOATS = lanes("a 16- or 32-bit float scalar or vector", lambda t: t.is_float and t.width in (16, 32))
_FLOAT32S = lanes("a 32-bit float scalar or vector", lambda t: t.is_float and t.width == 32)
_FLOAT64 = shape("a 64-bit float scalar", lambda t: t.is_float and t.width == 64)
_SQUARE = shape("a square float matrix", lambda t: t.is_matrix and counts_agree(t.count, t.element.count))

type_rule(
    "Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt FMin FMax FClamp NMin NMax NClamp FMix Step "
    "SmoothStep Fma Normalize FaceForward Reflect",
    p.FLOATS,
    RESULT,
)
type_rule(
    "Radians Degrees Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh Pow Exp Exp2 Log Log2",
    _NARROW_FLOATS,
    RESULT,
)
type_rule("SAbs SSign UMin SMin UMax SMax UClamp SClamp FindILsb", p.INTS, s.INTS_LIKE_RESULT)
type_rule("FindSMsb FindUMsb", p.INTS32, s.INTS_LIKE_RESULT)
type_rule("Determinant", p.FLOAT, _SQUARE & Pattern("a matrix of its result type `{}`", lambda t, r: t.component is r))
type_rule("MatrixInverse", _SQUARE, RESULT)
type_rule("Modf", p.FLOATS, RESULT, s.TYPED & pointer_to(RESULT))
type_rule("Ldexp", p.FLOATS, RESULT, p.INTS & p.SAME_COUNT)
type_rule("Length", p.FLOAT, s.OF_RESULT)
type_rule("Cross", p.FLOAT_VECTOR & s.counted(3), RESULT)
type_rule("Refract", p.FLOATS, RESULT, RESULT, p.FLOAT)

type_rule("PackSnorm4x8 PackUnorm4x8", p.INT32, _vector(4, "float"))
type_rule("PackSnorm2x16 PackUnorm2x16 PackHalf2x16", p.INT32, _vector(2, "float"))
type_rule("PackDouble2x32", _FLOAT64, _vector(2, "integer"))
type_rule("UnpackSnorm4x8 UnpackUnorm4x8", _vector(4, "float"), p.INT32)
type_rule("UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16", _vector(2, "float"), p.INT32)
type_rule("UnpackDouble2x32", _vector(2, "integer"), _FLOAT64)


@extended_rule("version-too-old", GLSL, "IMix")
def reserved(cx: Context, call: Call) -> None:
    cx.error(call.selector, "`IMix` is reserved: no version of SPIR-V has it; choose with `OpSelect`")


@extended_rule(CODE, GLSL, "Distance")
def distance(cx: Context, call: Call) -> None:
    first, _ = check_call(cx, call, p.FLOAT, (s.OF_RESULT, s.OF_RESULT))
    argument(cx, call, call.arguments[1], whole("as many components as `{}`", p.SAME_COUNT), first)


@extended_rule(CODE, GLSL, "Frexp")
def frexp(cx: Context, call: Call) -> None:
    exponent = whole("32-bit integers, one for each component of `{}`", _exponents(cx) & p.SAME_COUNT)
    check_call(cx, call, p.FLOATS, (RESULT, s.TYPED & pointer_to(exponent)))


@extended_rule(CODE, GLSL, "ModfStruct FrexpStruct")
def two_part_result(cx: Context, call: Call) -> None:
    if call.name == "ModfStruct":
        members, second = "two float scalars or vectors of one type", RESULT
    else:
        members, second = "a float scalar or vector and as many 32-bit integers", _exponents(cx) & p.SAME_COUNT

    def is_pair(t: Type) -> bool:
        starts_with_floats = t.is_struct and t.count == 2 and not p.FLOATS.unmet(t.part(0), t)
        return starts_with_floats and not second.unmet(t.part(1), t.part(0))

    first = result_of(cx, call, shape(f"a struct of {members}", is_pair)).part(0)
    argument(cx, call, call.arguments[0], whole("the type of its result's first member, `{}`,", RESULT), first)


def _exponents(cx: Context) -> Pattern:
    widths = (16, 32) if cx.facts.has_extension("SPV_AMD_gpu_shader_int16") else (32,)
    return lanes("", lambda t: t.is_int and t.width in widths)


_INTERPOLATIONS = "InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset"


@extended_rule(CODE, GLSL, _INTERPOLATIONS)
def interpolation(cx: Context, call: Call) -> None:
    has_halves = cx.facts.has_extension("SPV_AMD_gpu_shader_half_float")
    result = _NARROW_FLOATS if has_halves else _FLOAT32S
    interpolant = s.TYPED & pointer_to(RESULT, "Input")
    offset = whole(_vector(2, "float").wanted, p.VECTOR & result & s.counted(2))
    where = p.INT32 if call.name == "InterpolateAtSample" else offset
    name = call.arguments[0].text
    # Before legalisation, HLSL's interpolant is the loaded value rather than its pointer.
    if cx.has_option("before-hlsl-legalization") and cx.facts.opcode_of(name) == "OpLoad":
        load = cx.facts.instruction(name)
        pointer = cx.facts.type_of(load.operands[0]) if load is not None else None
        if pointer is not None and pointer.storage != "Input":
            cx.fail(call.arguments[0], f"`{call.name}` needs a value loaded from `Input`, and {quote(name)} is not")
        interpolant = RESULT
    check_call(cx, call, result, (interpolant, where))


@extended_rule("wrong-stage", GLSL, _INTERPOLATIONS)
def interpolation_stage(cx: Context, call: Call) -> None:
    only_in_models(cx, call.selector, f"`{call.name}`", ("Fragment",))
