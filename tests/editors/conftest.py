import pytest

from tests.editors.support import EXAMPLE


@pytest.fixture
def source(tmp_path):
    """A copy of the example, under a path that needs quoting."""
    path = tmp_path / "my shaders" / "double é.spvasm"
    path.parent.mkdir()
    path.write_text(EXAMPLE)
    return path
