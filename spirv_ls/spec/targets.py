"""SPIR-V versions and target environments."""

from typing import NamedTuple


class Version(NamedTuple):
    major: int
    minor: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"

    @property
    def word(self) -> int:
        return self.major << 16 | self.minor << 8


LATEST = Version(1, 6)

# The newest SPIR-V that each environment takes.
TARGETS: dict[str, Version] = {
    **{f"spv1.{minor}": Version(1, minor) for minor in range(LATEST.minor + 1)},
    "vulkan1.0": Version(1, 0),
    "vulkan1.1": Version(1, 3),
    "vulkan1.1spv1.4": Version(1, 4),
    "vulkan1.2": Version(1, 5),
    "vulkan1.3": Version(1, 6),
    "vulkan1.4": Version(1, 6),
    **{
        f"opencl{release}{profile}": Version(1, 2 if release == "2.2" else 0)
        for release in ("1.2", "2.0", "2.1", "2.2")
        for profile in ("", "embedded")
    },
    **{f"opengl4.{minor}": Version(1, 0) for minor in (0, 1, 2, 3, 5)},
}
