"""The one settings resolver: flags, then a file's comments, then `spirv-ls.toml`, then the editor."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from spirv_ls.explanations import by_code
from spirv_ls.spec.targets import LATEST, TARGETS, Version
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.header import Directive, Header
from spirv_ls.syntax.statement import Severity
from spirv_ls.syntax.wording import did_you_mean, quote, suggest

# Named as spirv-val names them.
VALIDATOR_OPTIONS = (
    "allow-localsizeid",
    "allow-offset-texture-operand",
    "allow-vulkan-32-bit-bitwise",
    "before-hlsl-legalization",
    "relax-block-layout",
    "relax-logical-pointer",
    "relax-struct-store",
    "scalar-block-layout",
    "skip-block-layout",
    "uniform-buffer-standard-layout",
    "workgroup-scalar-block-layout",
)
# The specification's universal limits, which these settings replace.
LIMITS = {
    "max-access-chain-indexes": 255,
    "max-control-flow-nesting-depth": 1023,
    "max-function-args": 255,
    "max-global-variables": 65_535,
    "max-id-bound": 4_194_303,
    "max-local-variables": 524_287,
    "max-struct-depth": 255,
    "max-struct-members": 16_383,
    "max-switch-branches": 16_383,
}
# By a descriptor's type, the setting that gives its size and alignment on a device.
DESCRIPTOR_LAYOUTS = {
    "OpTypeBufferEXT": "buffer-descriptor-layout",
    "OpTypeAccelerationStructureKHR": "buffer-descriptor-layout",
    "OpTypeImage": "image-descriptor-layout",
    "OpTypeSampledImage": "image-descriptor-layout",
    "OpTypeSampler": "sampler-descriptor-layout",
    "OpTypeTensorARM": "tensor-descriptor-layout",
}
VALUED_OPTIONS: dict[str, type] = {**dict.fromkeys(LIMITS, int), **dict.fromkeys(DESCRIPTOR_LAYOUTS.values(), str)}
# The kinds of inlay hint, and whether each is on unless set.
INLAY_HINTS = {"members": True, "values": True, "flags": True, "operands": False, "blocks": True, "source": True}
KEYS: dict[str, type] = {
    "target-env": str,
    "out-dir": str,
    "grammar-dir": str,
    "ignore": list,
    "assemble-on-save": bool,
    "preserve-numeric-ids": bool,
    **dict.fromkeys(VALIDATOR_OPTIONS, bool),
    **VALUED_OPTIONS,
    **{f"inlay-{kind}": bool for kind in INLAY_HINTS},
}
_TYPE_NAMES = {bool: "true or false", int: "a whole number", str: "a string", list: "a list of diagnostic codes"}
_PATHS = ("out-dir", "grammar-dir")

# What one place sets, by key.
Layer = Mapping[str, object]


class Configuration(NamedTuple):
    """What is set outside a file's text."""

    flags: Layer = {}
    defaults: Layer = {}  # the project's, over the editor's
    version: Version | None = None  # overrides the version comment, as `as --target-env` does
    built: tuple[Version, ...] = ()  # of the binaries that the text's modules already have: the last resort

    def for_module(self, number: int) -> Configuration:
        """For one module of a text. One that has no binary yet follows the last that has."""
        return self._replace(built=self.built[number : number + 1] or self.built[-1:])


class Settings(NamedTuple):
    target: str | None
    version: Version
    version_is_assumed: bool
    options: frozenset[str]
    valued_options: Layer  # those that are set
    assemble_on_save: bool | None  # None if it is not set
    preserve_numeric_ids: bool
    ignored: frozenset[str]  # diagnostic codes
    inlay: frozenset[str]  # the kinds of hint that are on

    def limit(self, key: str) -> int:
        value = self.valued_options.get(key)
        return value if isinstance(value, int) else LIMITS[key]

    def descriptor_layout(self, opcode: str) -> tuple[int, int] | None:
        """The size and alignment of a type, if it is a descriptor and they are set."""
        size, _, alignment = str(self.valued_options.get(DESCRIPTOR_LAYOUTS.get(opcode, ""), "")).partition(":")
        return (int(size), int(alignment)) if size else None


def problem_with(key: str, value: object) -> str | None:
    if key not in KEYS:
        return f"{quote(key)} is not a setting{did_you_mean(suggest(key, KEYS))}"
    if key in DESCRIPTOR_LAYOUTS.values() and not re.fullmatch("[1-9][0-9]{0,8}:[1-9][0-9]{0,8}", str(value)):
        return f"`{key}` must be a size and an alignment in bytes, such as `32:16`, not {quote(str(value))}"
    if not isinstance(value, KEYS[key]) or (key in LIMITS and not str(value).isdecimal()):
        return f"`{key}` must be {_TYPE_NAMES[KEYS[key]]}, not {quote(str(value))}"
    if key == "grammar-dir" and "\0" in str(value):
        return f"`{key}` cannot hold a NUL character"
    if key == "target-env" and value not in TARGETS:
        return f"{quote(str(value))} is not a target environment{did_you_mean(suggest(str(value), TARGETS))}"
    for code in map(str, value if isinstance(value, list) else ()):
        if code not in by_code():
            return f"{quote(code)} is not a diagnostic code{did_you_mean(suggest(code, by_code()))}"
    return None


def typed(key: str, text: str | None) -> object:
    """The value of a setting in a comment or a flag."""
    if KEYS.get(key) is bool:
        return {None: True, "true": True, "false": False}.get(text, text)
    if key in LIMITS and text and re.fullmatch("[0-9]{1,20}", text):
        return int(text)
    return [code.strip() for code in (text or "").split(",")] if KEYS.get(key) is list else text or ""


def checked(values: Layer) -> tuple[Layer, dict[str, str]]:
    """The sound values, and by key what is wrong with the others."""
    problems = {key: problem for key, value in values.items() if (problem := problem_with(key, value))}
    return {key: value for key, value in values.items() if key not in problems}, problems


def may_shape_binary(key: str) -> bool:
    """Whether a mistake in this setting could give another binary than was meant. A misspelt key could be any."""
    return key != "ignore" and not key.startswith("inlay-")


def comment_mistakes(header: Header, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Those of the problems from `resolve` that leave it open which binary is wanted."""
    spans = {span for key, _, span in header.directives if may_shape_binary(key) and key not in _PATHS}
    return [found for found in diagnostics if found.code == "invalid-setting" and found.span in spans]


def target_directive(header: Header) -> Directive | None:
    """The comment that sets the target."""
    sound = [each for each in header.directives if each.key == "target-env" and not problem_with(each.key, each.value)]
    return sound[-1] if sound else None


def resolve(configuration: Configuration, header: Header) -> tuple[Settings, list[Diagnostic]]:
    """The settings in force for a text, and the problems of its header."""
    diagnostics = list(header.diagnostics)
    own: dict[str, object] = {"target-env": header.run_target} if header.run_target else {}
    inherited = configuration.defaults.get("ignore")
    ignored = list(inherited) if isinstance(inherited, list) else []
    for key, text, span in header.directives:
        value = typed(key, text)
        problem = f"a file cannot set `{key}`; set it in spirv-ls.toml" if key in _PATHS else problem_with(key, value)
        if problem:
            diagnostics.append(Diagnostic(span, "invalid-setting", problem, Severity.WARNING))
        elif isinstance(value, list):
            ignored += value
        else:
            own[key] = value
    values = {**configuration.defaults, **own, **configuration.flags}

    target = str(values["target-env"]) if "target-env" in values else None
    version = configuration.version or header.version or (TARGETS[target] if target else None)
    if header.version and header.version != version:
        message = f"`--target-env {target}` makes the module SPIR-V {version}, whatever this comment says"
        diagnostics.append(Diagnostic(header.version_span, "version-comment", message, Severity.WARNING))
    settings = Settings(
        target,
        version or (configuration.built or (LATEST,))[0],
        version is None,
        frozenset(option for option in VALIDATOR_OPTIONS if values.get(option)),
        {key: values[key] for key in VALUED_OPTIONS if key in values},
        bool(values["assemble-on-save"]) if "assemble-on-save" in values else None,
        bool(values.get("preserve-numeric-ids")),
        frozenset(ignored),
        frozenset(kind for kind, default in INLAY_HINTS.items() if values.get(f"inlay-{kind}", default)),
    )
    return settings, diagnostics
