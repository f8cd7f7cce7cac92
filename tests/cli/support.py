import json
from pathlib import Path

from tests.support import binary_of

VALID = """\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %main "main"
%void = OpTypeVoid
%u32 = OpTypeInt 32 0
%one = OpConstant %u32 1
%procedure = OpTypeFunction %void
%main = OpFunction %void None %procedure
%entry = OpLabel
%sum = OpIAdd %u32 %one %one
OpReturn
OpFunctionEnd
"""
INVALID = VALID.replace("%one %one", "%one %onee")
MISSPELT = VALID.replace("OpIAdd", "OpIAd")
BINARY = binary_of(VALID)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def tree():
    """Every file below the current folder."""
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def found(cli, *arguments, **options):
    """The path, line and code of each diagnostic."""
    listed = json.loads(cli("check", "--format", "json", *arguments, **options).output)
    return [(Path(item["path"]).as_posix(), item["line"], item["code"]) for item in listed]
