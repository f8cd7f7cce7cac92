"""What Vulkan asks of each built-in. A rule's number N for the built-in B stands for VUID-B-B-N."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from spirv_ls.model import execution_models as stages
from spirv_ls.model.pointers import IN_OR_OUT
from spirv_ls.model.types import Type

Names = tuple[str, ...]

HEAPS = ("ResourceHeapEXT", "SamplerHeapEXT")


class Shape(NamedTuple):
    shown: str
    fits: Callable[[Type], bool]


def _vector(count: int, of: Shape) -> Shape:
    return Shape(f"vec{count}<{of.shown}>", lambda t: t.is_vector and t.count in (count, None) and of.fits(t.element))


def array(of: Shape, count: int | None = None) -> Shape:
    def fits(found: Type) -> bool:
        return found.op == "OpTypeArray" and count in (None, found.count) and of.fits(found.element)

    return Shape(f"array<{of.shown}, {count or 'N'}>", fits)


_BOOL = Shape("bool", lambda t: t.is_bool)
_INT = Shape("i32", lambda t: t.is_int and t.width == 32)  # of either signedness
_UINT = Shape("u32", lambda t: t.is_unsigned and t.width == 32)
_ANY_INT = Shape("i32", lambda t: t.is_int)
_FLOAT = Shape("f32", lambda t: t.is_float and t.width == 32)
_INT2, _INT3, _INT4 = (_vector(count, _INT) for count in (2, 3, 4))
_FLOAT2, _FLOAT3, _FLOAT4 = (_vector(count, _FLOAT) for count in (2, 3, 4))
_TRANSFORM = Shape("mat4x3<f32>", lambda t: t.is_matrix and t.count == 4 and _FLOAT3.fits(t.element))
# Vulkan's text gives one built-in two components in one place, and three in another.
_FLOAT2_OR_3 = Shape(_FLOAT2.shown, lambda t: _FLOAT2.fits(t) or _FLOAT3.fits(t))
_ANYTHING = Shape("", lambda _: True)

_IN = ("Input",)
_OUT = ("Output",)
_ALL = ()
_BEFORE_RASTERIZING = (*stages.VERTEX, *stages.TESSELLATION, *stages.GEOMETRY, *stages.MESH)
_WITH_ARRAYS = (*stages.TESSELLATION, *stages.GEOMETRY, *stages.MESH)
_WITH_PRIMITIVES = (*stages.TESSELLATION, *stages.GEOMETRY, *stages.FRAGMENT, *stages.MESH, *stages.ON_GEOMETRY)
_CHOOSING_A_LAYER = (*stages.VERTEX, *stages.EVALUATION, *stages.GEOMETRY, *stages.MESH)
_MAKING_PRIMITIVES = ("Geometry", "Tessellation", "MeshShadingEXT", "MeshShadingNV")  # capabilities


class BuiltIn(NamedTuple):
    models: Names  # empty for all
    model_rule: int
    storage: Names
    storage_rule: int
    shape: Shape
    type_rule: int
    storage_in: tuple[tuple[Names, str, int], ...] = ()  # the one storage class that some models allow
    arrayed_in: Names | None = None  # where a variable may hold one per vertex; set if the type depends on the model
    capabilities_in: tuple[Names, Names, str] | None = None  # some models need one of these
    mode: tuple[str, int] | None = None  # an execution mode that it needs
    per_primitive: tuple[int, int, int] | None = None  # in MeshEXT, the rules on its decoration, type and length
    length_rule: int = 0  # it is an array with an element for each primitive of a mesh
    may_be_member: bool = True
    is_niche: bool = False  # it is from a vendor's extension that few tools know


def _row(models: Names, storage: Names, shape: Shape, first_rule: int) -> BuiltIn:
    """Most have consecutive rules on the model (if that is limited), the storage class and the type."""
    storage_rule = first_rule + 1 if models else first_rule
    return BuiltIn(models, first_rule, storage, storage_rule, shape, storage_rule + 1)


def _rows(models: Names, storage: Names, **rows: tuple[Shape, int]) -> dict[str, BuiltIn]:
    return {name: _row(models, storage, shape, first_rule) for name, (shape, first_rule) in rows.items()}


def _per_vertex(shape: Shape, rule: int) -> BuiltIn:
    written_only = ((stages.VERTEX + stages.MESH, "Output", rule + 1),)
    return BuiltIn(_BEFORE_RASTERIZING, rule, IN_OR_OUT, rule + 2, shape, rule + 3, written_only, _WITH_ARRAYS)


def _distances(rule: int) -> BuiltIn:
    directions = ((stages.VERTEX + stages.MESH, "Output", rule + 1), (stages.FRAGMENT, "Input", rule + 2))
    models = _BEFORE_RASTERIZING + stages.FRAGMENT
    return BuiltIn(models, rule, IN_OR_OUT, rule + 3, array(_FLOAT), rule + 4, directions, _WITH_ARRAYS)


def _tessellation_level(count: int, rule: int) -> BuiltIn:
    directions = ((stages.CONTROL, "Output", rule + 1), (stages.EVALUATION, "Input", rule + 2))
    return BuiltIn(stages.TESSELLATION, rule, IN_OR_OUT, 0, array(_FLOAT, count), rule + 3, directions)


def _destination(name: str, rule: int, per_primitive: tuple[int, int, int]) -> BuiltIn:
    models = _CHOOSING_A_LAYER + stages.FRAGMENT
    directions = ((_CHOOSING_A_LAYER, "Output", rule + 2), (stages.FRAGMENT, "Input", rule + 3))
    enabling = (f"Shader{name}", "ShaderViewportIndexLayerEXT")
    capabilities = (stages.VERTEX + stages.EVALUATION, enabling, f"{name}-{rule + 1:05}")
    return BuiltIn(models, rule, IN_OR_OUT, 0, _INT, rule + 4, directions, models, capabilities, None, per_primitive)


def _indices(shape: Shape, mode: str, rule: int) -> BuiltIn:
    row = BuiltIn(("MeshEXT",), rule, _OUT, rule + 2, array(shape), rule + 3)
    return row._replace(mode=(mode, rule + 1), length_rule=rule + 5)


def _per_view(shape: Shape, rule: int) -> BuiltIn:
    return BuiltIn(("MeshNV",), rule, _OUT, rule + 1, shape, rule + 3, arrayed_in=stages.MESH)


_WHOLE_VARIABLES = {
    **_rows(stages.WITH_WORKGROUPS, _IN, NumSubgroups=(_INT, 4293), SubgroupId=(_INT, 4367)),
    **_rows(_ALL, _IN, SubgroupLocalInvocationId=(_INT, 4380), SubgroupSize=(_INT, 4382)),
    **_rows(_ALL, _IN, SubgroupEqMask=(_INT4, 4370), SubgroupGeMask=(_INT4, 4372), SubgroupGtMask=(_INT4, 4374)),
    **_rows(_ALL, _IN, SubgroupLeMask=(_INT4, 4376), SubgroupLtMask=(_INT4, 4378)),
    **_rows(_ALL, ("UniformConstant",), SamplerHeapEXT=(_ANYTHING, 11239), ResourceHeapEXT=(_ANYTHING, 11241)),
}

_NICHE = {
    **_rows(stages.FRAGMENT, _IN, BaryCoordNoPerspAMD=(_FLOAT2, 4157)),
    **_rows(stages.FRAGMENT, _IN, BaryCoordNoPerspCentroidAMD=(_FLOAT2_OR_3, 4163)),
    **_rows(stages.FRAGMENT, _IN, BaryCoordNoPerspSampleAMD=(_FLOAT2, 4166), BaryCoordPullModelAMD=(_FLOAT3, 4169)),
    **_rows(stages.FRAGMENT, _IN, BaryCoordSmoothAMD=(_FLOAT2, 4172), BaryCoordSmoothCentroidAMD=(_FLOAT2, 4175)),
    **_rows(stages.FRAGMENT, _IN, BaryCoordSmoothSampleAMD=(_FLOAT2, 4178)),
    **_rows(("MeshNV", "TaskNV"), _IN, MeshViewCountNV=(_INT, 4287), MeshViewIndicesNV=(array(_INT), 4290)),
    **_rows(("MeshNV",), _OUT, PrimitiveCountNV=(_INT, 4327), PrimitiveIndicesNV=(array(_INT), 4338)),
    **_rows(("TaskNV",), _OUT, TaskCountNV=(_INT, 4384)),
    **_rows(stages.ALONG_A_RAY, _IN, CurrentRayTimeNV=(_FLOAT, 4942)),
    **_rows(stages.HIT, _IN, HitIsSphereNV=(_BOOL, 10513), HitIsLSSNV=(_BOOL, 10516), ClusterIDNV=(_INT, 10531)),
    **_rows(stages.HIT, _IN, HitSpherePositionNV=(_FLOAT3, 10519), HitSphereRadiusNV=(_FLOAT, 10522)),
    **_rows(stages.HIT, _IN, HitLSSPositionsNV=(array(_FLOAT3, 2), 10525), HitLSSRadiiNV=(array(_FLOAT, 2), 10528)),
    **_rows(_ALL, _IN, ShaderIndexAMDX=(_INT, 9175)),
    "ClipDistancePerViewNV": _per_view(array(array(_FLOAT)), 4192),
    "CullDistancePerViewNV": _per_view(array(array(_FLOAT)), 4201),
    "LayerPerViewNV": _per_view(array(_INT), 4277),
    "PositionPerViewNV": _per_vertex(array(_FLOAT4), 4322),
    "ViewportMaskNV": _row(_CHOOSING_A_LAYER, _OUT, array(_INT), 4409)._replace(arrayed_in=stages.MESH),
    "ViewportMaskPerViewNV": _row(_BEFORE_RASTERIZING, _OUT, array(_INT), 4412)._replace(arrayed_in=_WITH_ARRAYS),
}

BUILT_INS: Mapping[str, BuiltIn] = {
    # Vertices and patches
    **_rows(stages.VERTEX, _IN, VertexIndex=(_INT, 4398), InstanceIndex=(_INT, 4263)),
    **_rows(stages.VERTEX, _IN, BaseVertex=(_INT, 4184), BaseInstance=(_INT, 4181)),
    **_rows(stages.VERTEX + stages.MESH + stages.TASK, _IN, DrawIndex=(_INT, 4207)),
    **_rows(stages.CONTROL + stages.GEOMETRY, _IN, InvocationId=(_INT, 4257)),
    **_rows(stages.TESSELLATION, _IN, PatchVertices=(_INT, 4308)),
    **_rows(stages.EVALUATION, _IN, TessCoord=(_FLOAT3, 4387)),
    **_rows(_BEFORE_RASTERIZING + stages.FRAGMENT + stages.TASK + stages.RAY_TRACING, _IN, ViewIndex=(_INT, 4401)),
    "Position": _per_vertex(_FLOAT4, 4318),
    "PointSize": _per_vertex(_FLOAT, 4314)._replace(storage_in=((stages.VERTEX, "Output", 4315),)),
    "ClipDistance": _distances(4187),
    "CullDistance": _distances(4196),
    "TessLevelOuter": _tessellation_level(4, 4390),
    "TessLevelInner": _tessellation_level(2, 4394),
    # Primitives
    "Layer": _destination("Layer", 4272, (7039, 10592, 10593)),
    "ViewportIndex": _destination("ViewportIndex", 4404, (7060, 10601, 10602)),
    "PrimitiveId": BuiltIn(_WITH_PRIMITIVES, 4330, IN_OR_OUT, 0, _INT, 4337)._replace(
        storage_in=((stages.TESSELLATION + stages.FRAGMENT + stages.ON_GEOMETRY, "Input", 4334),),
        arrayed_in=_WITH_PRIMITIVES,
        capabilities_in=(stages.FRAGMENT, _MAKING_PRIMITIVES, "Fragment-04333"),
        per_primitive=(7040, 10595, 10596),
    ),
    "PrimitiveShadingRateKHR": _row(stages.VERTEX + stages.GEOMETRY + stages.MESH, _OUT, _INT, 4484)._replace(
        arrayed_in=("MeshEXT",), per_primitive=(7059, 10598, 10599)
    ),
    "CullPrimitiveEXT": _row(("MeshEXT",), _OUT, _BOOL, 7034)._replace(
        arrayed_in=("MeshEXT",), per_primitive=(7038, 7036, 10589)
    ),
    "PrimitivePointIndicesEXT": _indices(_INT, "OutputPoints", 7041),
    "PrimitiveLineIndicesEXT": _indices(_INT2, "OutputLinesEXT", 7047),
    "PrimitiveTriangleIndicesEXT": _indices(_INT3, "OutputTrianglesEXT", 7053),
    # Fragments
    **_rows(stages.FRAGMENT, _IN, FragCoord=(_FLOAT4, 4210), PointCoord=(_FLOAT2, 4311), FrontFacing=(_BOOL, 4229)),
    **_rows(stages.FRAGMENT, _IN, SampleId=(_INT, 4354), SamplePosition=(_FLOAT2, 4360)),
    **_rows(stages.FRAGMENT, _IN, HelperInvocation=(_BOOL, 4239)),
    **_rows(stages.FRAGMENT, _IN, FragSizeEXT=(_INT2, 4220), FragInvocationCountEXT=(_INT, 4217)),
    **_rows(stages.FRAGMENT, _IN, FullyCoveredEXT=(_BOOL, 4232), ShadingRateKHR=(_INT, 4490)),
    **_rows(stages.FRAGMENT, _IN, BaryCoordKHR=(_FLOAT3, 4154), BaryCoordNoPerspKHR=(_FLOAT3, 4160)),
    **_rows(stages.FRAGMENT, IN_OR_OUT, SampleMask=(array(_INT), 4357)),
    **_rows(stages.FRAGMENT, _OUT, FragStencilRefEXT=(_ANY_INT, 4223)),
    "FragDepth": _row(stages.FRAGMENT, _OUT, _FLOAT, 4213)._replace(mode=("DepthReplacing", 4216)),
    # Workgroups and tiles
    **_rows(stages.WITH_WORKGROUPS, _IN, GlobalInvocationId=(_INT3, 4236), LocalInvocationId=(_INT3, 4281)),
    **_rows(stages.WITH_WORKGROUPS, _IN, LocalInvocationIndex=(_INT, 4284), NumWorkgroups=(_INT3, 4296)),
    **_rows(stages.WITH_WORKGROUPS, _IN, WorkgroupId=(_INT3, 4422)),
    **_rows(stages.WITH_WORKGROUPS, (), WorkgroupSize=(_INT3, 4425)),
    **_rows((*stages.FRAGMENT, "GLCompute"), _IN, TileOffsetQCOM=(_vector(2, _UINT), 10626)),
    **_rows((*stages.FRAGMENT, "GLCompute"), _IN, TileDimensionQCOM=(_vector(3, _UINT), 10629)),
    **_rows((*stages.FRAGMENT, "GLCompute"), _IN, TileApronSizeQCOM=(_vector(2, _UINT), 10632)),
    # Rays
    **_rows(stages.RAY_TRACING, _IN, LaunchIdKHR=(_INT3, 4266), LaunchSizeKHR=(_INT3, 4269)),
    **_rows(stages.ALONG_A_RAY, _IN, WorldRayOriginKHR=(_FLOAT3, 4431), WorldRayDirectionKHR=(_FLOAT3, 4428)),
    **_rows(stages.ALONG_A_RAY, _IN, RayTminKHR=(_FLOAT, 4351), RayTmaxKHR=(_FLOAT, 4348)),
    **_rows(stages.ALONG_A_RAY, _IN, IncomingRayFlagsKHR=(_INT, 4248), CullMaskKHR=(_INT, 6735)),
    **_rows(stages.ON_GEOMETRY, _IN, ObjectRayOriginKHR=(_FLOAT3, 4302), ObjectRayDirectionKHR=(_FLOAT3, 4299)),
    **_rows(stages.ON_GEOMETRY, _IN, ObjectToWorldKHR=(_TRANSFORM, 4305), WorldToObjectKHR=(_TRANSFORM, 4434)),
    **_rows(stages.ON_GEOMETRY, _IN, InstanceId=(_INT, 4254), InstanceCustomIndexKHR=(_INT, 4251)),
    **_rows(stages.ON_GEOMETRY, _IN, RayGeometryIndexKHR=(_INT, 4345)),
    **_rows(stages.HIT, _IN, HitKindKHR=(_INT, 4242), HitTNV=(_FLOAT, 4245)),
    **_rows(stages.HIT, _IN, HitTriangleVertexPositionsKHR=(array(_FLOAT3, 3), 8747)),
    # The device
    **_rows(_ALL, _IN, DeviceIndex=(_INT, 4205), SMCountNV=(_INT, 4363), SMIDNV=(_INT, 4365)),
    **_rows(_ALL, _IN, WarpsPerSMNV=(_INT, 4418), WarpIDNV=(_INT, 4420)),
    **_rows(_ALL, _IN, CoreCountARM=(_INT, 7595), CoreMaxIDARM=(_INT, 7597), CoreIDARM=(_INT, 7599)),
    **_rows(_ALL, _IN, WarpMaxIDARM=(_INT, 7601), WarpIDARM=(_INT, 7603)),
    **{name: row._replace(may_be_member=False) for name, row in _WHOLE_VARIABLES.items()},
    **{name: row._replace(is_niche=True) for name, row in _NICHE.items()},
}
