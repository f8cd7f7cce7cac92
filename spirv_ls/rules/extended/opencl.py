"""OpenCL.std."""

from functools import partial

from spirv_ls.checking.context import Context
from spirv_ls.model.environment import memory_model_declaration
from spirv_ls.model.types import Type, counts_agree
from spirv_ls.rules.extended import call_types as s
from spirv_ls.rules.extended.call_types import CODE, argument, check_call, counted, pointer_to, whole
from spirv_ls.rules.extended.sets import Call, extended_rule
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import RESULT, Pattern, lanes, shape
from spirv_ls.rules.framework.reporting import a_or_an
from spirv_ls.syntax.statement import Related

OPENCL = "OpenCL.std"
type_rule = partial(s.type_rule, OPENCL)

_WRITABLE = ("Generic", "CrossWorkgroup", "Workgroup", "Function")
_READABLE = ("UniformConstant", *_WRITABLE)

_SIZED = counted(1, 2, 3, 4, 8, 16)
_FLOATS = p.FLOATS & _SIZED
_INTS = p.INTS & _SIZED
_NUMBERS = lanes("an integer or float scalar or vector", lambda t: t.is_number) & _SIZED
_NUMBER_VECTOR = shape("an integer or float vector", lambda t: t.is_vector and t.component.is_number)
_SHORT = counted(1, 2, 3, 4)
_EXPONENTS = whole("32-bit integers, one for each component of `{}`,", p.INTS32 & p.SAME_COUNT)
_HALF = shape("a 16-bit float", lambda t: t.is_float and t.width == 16)
_VOID = shape("`void`", lambda t: t.is_void)
_WIDE = shape("32- or 64-bit floats", lambda t: t.component.width in (32, 64))

_FAST = "cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan"
type_rule(
    "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi erfc erf "
    "exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod hypot lgamma log log2 log10 log1p logb mad maxmag minmag "
    "nextafter pow powr remainder rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc "
    "fclamp degrees fmax_common fmin_common mix radians step smoothstep sign "
    + " ".join(f"half_{name} native_{name}" for name in _FAST.split()),
    _FLOATS,
    RESULT,
)
type_rule("fract modf sincos", _FLOATS, RESULT, pointer_to(RESULT, *_WRITABLE))
type_rule("frexp lgamma_r", _FLOATS, RESULT, pointer_to(_EXPONENTS, *_WRITABLE))
type_rule("remquo", _FLOATS, RESULT, RESULT, pointer_to(_EXPONENTS, *_WRITABLE))
type_rule("ilogb", p.INTS32 & _SIZED, p.FLOATS & p.SAME_COUNT)
type_rule("ldexp pown rootn", _FLOATS, RESULT, _EXPONENTS)
type_rule("nan", _FLOATS, s.INTS_LIKE_RESULT)

_SIGNED = "abs abs_diff add_sat hadd rhadd clamp mad_hi mad_sat max min mul_hi sub_sat"
type_rule("clz ctz rotate popcount " + " ".join(f"s_{name} u_{name}" for name in _SIGNED.split()), _INTS, RESULT)
type_rule("s_mad24 u_mad24 s_mul24 u_mul24", p.INTS32 & _SIZED, RESULT)

type_rule("cross", p.FLOAT_VECTOR & counted(3, 4), RESULT)
type_rule("length fast_length", p.FLOAT, s.OF_RESULT & _SHORT)
type_rule("normalize fast_normalize", p.FLOATS & _SHORT, RESULT)
type_rule("bitselect", _NUMBERS, RESULT)
type_rule("select", _NUMBERS, RESULT, RESULT, s.INTS_LIKE_RESULT)


def _twins_rule(names: str, result: Pattern, twin: Pattern, *others: Pattern) -> None:
    """Like `type_rule`, where the first two arguments fit `twin` and must also be of one type."""

    @extended_rule(CODE, OPENCL, names)
    def check(cx: Context, call: Call) -> None:
        first, *_ = check_call(cx, call, result, (twin, twin, *others))
        argument(cx, call, call.arguments[1], whole("the type of its first operand, `{}`,", RESULT), first)


_DOUBLED = _INTS & shape("16-, 32- or 64-bit integers", lambda t: t.component.width in (16, 32, 64))
_HALVED = Pattern("half the width of its result type `{}`", lambda t, r: 2 * t.component.width == r.component.width)
_SHUFFLED = _NUMBER_VECTOR & counted(2, 4, 8, 16)

_twins_rule("distance fast_distance", p.FLOAT, s.OF_RESULT & _SHORT)
_twins_rule("u_upsample s_upsample", _DOUBLED, p.SAME_COUNT & _HALVED)
type_rule("shuffle", _SHUFFLED, _SHUFFLED & p.SAME_COMPONENT, s.INTS_LIKE_RESULT)
_twins_rule("shuffle2", _SHUFFLED, _SHUFFLED & p.SAME_COMPONENT, s.INTS_LIKE_RESULT)


# Loads and stores


def _size_type(cx: Context, call: Call) -> Pattern:
    """OpenCL's `size_t`."""
    declaration = memory_model_declaration(cx.facts)
    if declaration is None:
        return p.INT
    model = declaration.written[0].name
    if model == "Logical":
        message = f"`{call.name}` needs a physical addressing model, but the module's is `Logical`"
        cx.fail(call.selector, message, Related(declaration.statement, 1, "the addressing model is set here"))
    width = 32 if model == "Physical32" else 64
    wanted = f"a {width}-bit integer, the size of {a_or_an(model)} pointer,"
    return shape(wanted, lambda t: t.is_int and t.width == width)


def _load_rule(names: str, result: Pattern, pointee: Pattern) -> None:
    @extended_rule(CODE, OPENCL, names)
    def check(cx: Context, call: Call) -> None:
        check_call(cx, call, result, (_size_type(cx, call), pointer_to(pointee, *_READABLE)))
        found = cx.result_type
        for count in call.arguments[2:]:
            if not counts_agree(found.count, count.number):
                cx.error(count, f"`{call.name}` loads {count.number} components, but its result type is `{found}`")


def _store_rule(names: str, data: Pattern, pointee: Pattern) -> None:
    @extended_rule(CODE, OPENCL, names)
    def check(cx: Context, call: Call) -> None:
        stored, _ = check_call(cx, call, _VOID, (data, _size_type(cx, call)))
        argument(cx, call, call.arguments[2], pointer_to(pointee, *_WRITABLE), stored)


_load_rule("vloadn", _NUMBER_VECTOR & _SIZED, p.COMPONENT)
_load_rule("vload_half", p.FLOAT, _HALF)
_load_rule("vload_halfn vloada_halfn", p.FLOAT_VECTOR & _SIZED, _HALF)
_store_rule("vstoren", _NUMBER_VECTOR & _SIZED, whole("the component type of its data, `{}`,", p.COMPONENT))
_store_rule("vstore_half vstore_half_r", p.FLOAT & _WIDE, _HALF)
_store_rule("vstore_halfn vstore_halfn_r vstorea_halfn vstorea_halfn_r", p.FLOAT_VECTOR & _WIDE & _SIZED, _HALF)


@extended_rule(CODE, OPENCL, "prefetch")
def prefetch(cx: Context, call: Call) -> None:
    data = whole("an integer or float scalar, or a vector of 2, 3, 4, 8 or 16,", _NUMBERS)
    check_call(cx, call, _VOID, (s.TYPED & pointer_to(data, "CrossWorkgroup"), _size_type(cx, call)))


def _is_text(found: Type) -> bool:
    character = found.element if found.op == "OpTypeArray" else found
    return character.is_int and character.width == 8


@extended_rule(CODE, OPENCL, "printf")
def printf(cx: Context, call: Call) -> None:
    is_relaxed = cx.facts.has_extension("SPV_EXT_relaxed_printf_string_address_space")
    text = pointer_to(shape("8-bit integers", _is_text), *(_READABLE if is_relaxed else _READABLE[:1]))
    s.reject_types_and_functions(cx, call.arguments[1:])
    check_call(cx, call, p.INT32, (text,))
