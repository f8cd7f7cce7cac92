"""What a module runs under: its Vulkan release, the validator's options, and its addressing and memory models."""

from spirv_ls.model.facts import Facts, query
from spirv_ls.settings import VALIDATOR_OPTIONS, Settings
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.matcher import match

# A device feature can turn on any option but these, so the others hold where Vulkan is only assumed.
_ONLY_ON_REQUEST = {"before-hlsl-legalization", "relax-logical-pointer", "relax-struct-store", "skip-block-layout"}
_FEATURE_GATED = frozenset(VALIDATOR_OPTIONS) - _ONLY_ON_REQUEST


@query
def vulkan_release(facts: Facts) -> int | None:
    """The minor version of the Vulkan whose rules are in force. With no target, a plain shader is taken for Vulkan."""
    target = facts.settings.target
    if target is not None:
        return int(target[len("vulkan1.")]) if target.startswith("vulkan") else None
    is_shader = facts.declares("Shader") and not facts.has_capability("Linkage", "Kernel")
    return 4 if is_shader and not facts.lacks("OpEntryPoint") else None


def has_option(settings: Settings, option: str) -> bool:
    return option in settings.options or (settings.target is None and option in _FEATURE_GATED)


def options_in_force(settings: Settings) -> frozenset[str]:
    return frozenset(option for option in VALIDATOR_OPTIONS if has_option(settings, option))


@query
def memory_model_declaration(facts: Facts) -> Instruction | None:
    """The module's `OpMemoryModel`, if it has just one and that is sound."""
    found = [match(statement, facts) for statement in facts.statements("OpMemoryModel")]
    return found[0] if len(found) == 1 and found[0].complete else None


@query
def addressing_model(facts: Facts) -> str | None:
    found = memory_model_declaration(facts)
    return found.written[0].name if found else None


@query
def memory_model(facts: Facts) -> str | None:
    found = memory_model_declaration(facts)
    return found.written[1].name if found else None
