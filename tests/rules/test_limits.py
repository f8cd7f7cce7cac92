import pytest

from tests.support import diagnostics_every_way, module_with


def nested(kind, depth):
    return "%t0 = OpTypeStruct %u32\n" + "".join(f"%t{n} = {kind.format(f'%t{n - 1}')}\n" for n in range(1, depth))


def indexed(depth):
    declarations = nested("OpTypeArray {} %u1", depth) + f"%deep = OpUndef %t{depth - 1}"
    return module_with("%x = OpCompositeExtract %u32 %deep" + " 0" * depth, declarations=declarations)


def switched(cases):
    listed = "".join(f" {case} %end" for case in range(cases))
    return module_with(f"OpSelectionMerge %end None\nOpSwitch %u0 %end{listed}\n%end = OpLabel")


def limits_in(text):
    return [found.message for found in diagnostics_every_way(text) if found.code == "universal-limit"]


@pytest.mark.parametrize(
    ("build", "most"),
    [
        (lambda n: module_with(declarations="%wide = OpTypeStruct" + " %u32" * n), 16_383),
        (lambda n: module_with(declarations="%wide = OpTypeFunction %void" + " %u32" * n), 255),
        (lambda n: module_with(declarations=nested("OpTypeStruct {}", n)), 255),
        (indexed, 255),
        (switched, 16_383),
    ],
)
def test_one_too_many(build, most):
    assert diagnostics_every_way(build(most)) == []
    [found] = diagnostics_every_way(build(most + 1))
    assert found.code == "universal-limit"
    assert f"at most {most:,}" in found.message


def test_great_depth_is_reported_once():
    assert len(limits_in(module_with(declarations=nested("OpTypeStruct {}", 3000)))) == 1


def test_global_variables():
    variables = "".join(f"%g{n} = OpVariable %private Private\n" for n in range(65_536))
    text = module_with(declarations=f"%private = OpTypePointer Private %u32\n{variables}")
    assert limits_in(text) == ["a module can have at most 65,535 global variables, but this has 65,536"]
