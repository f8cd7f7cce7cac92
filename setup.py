"""Compiles the hot layers with mypyc, from the same source.

The extensions are optional: without a C compiler the package installs as plain Python. So it does with SPIRV_LS_PURE=1,
and in an editable install, where a compiled module would hide edits to its source.
"""

import os
import sys

from setuptools import setup

COMPILED = {
    "spec": "model",
    "syntax": "floats instruction literals matcher parser scanner source statement",
    "binary": "decoder encoder listing naming shapes spelling",
    "analysis": "checker context decorations dominators engine facts flow index place skeleton types unused",
    "rules/module": "ids order visibility",
    "rules/flow": "structure",
}


def extensions():
    builds_wheel = {"bdist_wheel", "build_ext"} & set(sys.argv)
    if os.environ.get("SPIRV_LS_PURE") or not builds_wheel or sys.implementation.name != "cpython":
        return []
    from mypyc.build import mypycify

    sources = [f"spirv_ls/{folder}/{name}.py" for folder, names in COMPILED.items() for name in names.split()]
    # The build's environment has none of the libraries that the other layers import.
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    built = mypycify([*flags, *sources], opt_level="2", debug_level="0", group_name="spirv_ls.compiled")
    for extension in built:
        extension.optional = True
    return built


setup(ext_modules=extensions())
