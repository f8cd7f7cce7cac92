"""What both editors are given to type."""

from spirv_ls.ide.formatting import format_text
from tests.editors.support import EXAMPLE

# Each line ends in a whole word that a longer one starts with: defined, to be declared, or a label still to come.
TRAPS = """\
%uint_16 = OpConstant %uint 16
%uint_1 = OpConstant %uint 1
%signature = OpTypeFunction %uint %uint
"""
COUNTING = """\
%count_up = OpFunction %uint None %signature
%most = OpFunctionParameter %uint
%loop_start = OpLabel
OpBranch %loop
%loop = OpLabel
%i = OpPhi %uint %uint_0 %loop_start %i_next %loop
%i_next = OpIAdd %uint %i %uint_1
%again = OpULessThan %bool %i %most
OpLoopMerge %loop_ %loop None
OpBranchConditional %again %loop %loop_
%loop_ = OpLabel
OpReturnValue %i
OpFunctionEnd
"""
NOTE = 'OpSourceExtension "two\nlines"\n'
MODULE = format_text(
    EXAMPLE.replace("       %main =", f"{TRAPS}%main =").replace("OpName %main", f"{NOTE}OpName %main") + COUNTING
)
# The start is there, to show the layout. The rest is typed without its indentation.
START = "".join(MODULE.splitlines(keepends=True)[:7])
FRAGMENT_STOPS = 3  # before its block: the entry point's name and two locations
# What to type in a fragment shader's block, and the item to choose.
VARIABLES = [
    ("unif", "uniform"),
    ("push_", "push_constants"),
    ("input_v2f", "input_v2float"),
    ("outp", "output"),
    ("builtin_FragCoo", "builtin_FragCoord"),
]
STORAGE_CLASSES = ["Input"] * 3 + ["Output"] * 2 + ["PushConstant", "Uniform"]  # with the shader's own two


def storage_classes(text):
    return sorted(line.split()[-1] for line in text.splitlines() if "OpVariable" in line)


def keystrokes(text):
    """Each line, whether to wait for a list on its last word, and the keys that end it. The rest is typed at once."""
    defined = []
    for number, line in enumerate(map(str.strip, text.removeprefix(START).splitlines())):
        last = line.rpartition(" ")[2]
        has_list = last.startswith("Op") or (last[:1] == "%" and any(name.startswith(last) for name in defined))
        has_tab = number % 3 == 0 and line and line.count('"') != 1
        yield line, has_list and (number % 2 == 0 or line in COUNTING), ["Tab", "Enter"] if has_tab else ["Enter"]
        defined += line.split()[:1]


def without_margins(text):
    return [line.strip() for line in text.strip().split("\n")]
