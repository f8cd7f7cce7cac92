from tests.ide.fixes.support import check_fix, shader

SAMPLERS = """
    %sampler = OpTypeSampler
    %p = OpTypePointer UniformConstant %sampler
    %a = OpVariable %p UniformConstant
    %b = OpVariable %p UniformConstant
"""
INPUTS = """
    %v4 = OpTypeVector %float 4
    %m = OpTypeMatrix %v4 2
    %p = OpTypePointer Input %m
    %a = OpVariable %p Input
    %b = OpVariable %p Input
"""
BOUND = "OpDecorate %a DescriptorSet 2\nOpDecorate %a Binding 0\n"


def fragment(names, entry="%a %b", **parts):
    return shader(entry=entry, names=names, model="Fragment", **{"declarations": INPUTS, **parts})


def test_a_resource_gets_a_free_binding_in_the_set_in_use():
    text = shader(names=BOUND + "+OpDecorate %b DescriptorSet 2\n+OpDecorate %b Binding 1", declarations=SAMPLERS)
    check_fix("Decorate `%b` with `DescriptorSet 2` and `Binding 1`", text, automatic=False)


def test_a_set_is_chosen_in_which_the_binding_is_free():
    text = shader(names=BOUND + "OpDecorate %b Binding 0\n+OpDecorate %b DescriptorSet 0", declarations=SAMPLERS)
    check_fix("Decorate `%b` with `DescriptorSet 0`", text, automatic=False)


def test_a_binding_on_what_is_no_resource():
    declarations = "%p = OpTypePointer Private %uint\n%a = OpVariable %p Private"
    text = shader(names="-OpDecorate %a DescriptorSet 0\n-OpDecorate %a Binding 0", declarations=declarations)
    check_fix("Remove the decorations", text, automatic=False)


def test_a_location_with_room_enough():
    check_fix(
        "Add `OpDecorate %b Location 3`",
        fragment("OpDecorate %a Location 1\n+OpDecorate %b Location 3"),
        automatic=False,
    )
    check_fix(
        "Add `OpDecorate %b Location 0`",
        fragment("OpDecorate %a Location 2\n+OpDecorate %b Location 0"),
        automatic=False,
    )


def test_the_members_of_a_block_that_lack_a_location():
    names = "OpDecorate %s Block\nOpMemberDecorate %s 0 Location 0\n+OpMemberDecorate %s 1 Location 1"
    declarations = "%s = OpTypeStruct %float %float\n%p = OpTypePointer Input %s\n%a = OpVariable %p Input"
    text = fragment(names, "%a", declarations=declarations)
    check_fix("Add `OpMemberDecorate %s 1 Location 1`", text, automatic=False)


def test_locations_that_overlap():
    text = fragment("OpDecorate %a Location 0\n-OpDecorate %b Location 1\n+OpDecorate %b Location 2")
    check_fix("Change to `Location 2`", text, automatic=False)


def test_variables_join_the_interface():
    entry = '-OpEntryPoint Fragment %main "main" ; here\n+OpEntryPoint Fragment %main "main" %a %b ; here'
    text = fragment(
        "OpDecorate %a Location 0\nOpDecorate %b Location 2", entry, body="%x = OpLoad %m %b\n%y = OpLoad %m %a"
    )
    check_fix("Add `%a` and 1 more to the interface of `%main`", text, automatic=True)


def test_a_variable_that_is_listed_twice():
    entry = '-OpEntryPoint Fragment %main "main" %a %a\n+OpEntryPoint Fragment %main "main" %a'
    check_fix("Remove `%a` from the interface", fragment("OpDecorate %a Location 0", entry), automatic=False)
