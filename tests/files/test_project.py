import pytest

from spirv_ls.files.project import Project, binary_path, nearest_project


def test_nearest_project_file_is_the_only_one_read(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "spirv-ls.toml").write_text('out-dir = "far"')
    (tmp_path / "a/spirv-ls.toml").write_text('target-env = "vulkan1.2"')
    assert nearest_project(tmp_path / "a/b") == (tmp_path / "a", {"target-env": "vulkan1.2"}, ())


@pytest.mark.parametrize("text", [b"= nonsense", b"\xff\xfe", b"out-dir = 3", b"a = " + b"[" * 5000, b"[table]"])
def test_bad_project_file_is_one_problem(tmp_path, text):
    (tmp_path / "spirv-ls.toml").write_bytes(text)
    project = nearest_project(tmp_path)
    assert (project.values, len(project.problems)) == ({}, 1)


@pytest.mark.parametrize(
    "line", ["out-dri = 'x'", "  'target-env' = 'vulkan9'", "ignore = ]", "[out-dir]", "out-dir.x = 1", 'out-dir = "x']
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_problem_is_on_its_line(tmp_path, line, end):
    text = f"# not out-dri = here{end}assemble-on-save = false{end}{line}{end}"
    (tmp_path / "spirv-ls.toml").write_bytes(text.encode())
    [problem] = nearest_project(tmp_path).problems
    assert (problem.span.line, line[problem.span.column : problem.span.end_column]) == (2, line.strip())


@pytest.mark.parametrize(
    ("source", "binary"), [("a.spvasm", "a.spv"), ("A.SPVASM", "A.spv"), ("a.spvasm64", "a.spvasm64.spv")]
)
def test_binary_is_beside_its_source(tmp_path, source, binary):
    assert binary_path(tmp_path / source, Project(tmp_path)) == tmp_path / binary


def test_only_the_editor_may_name_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    root = tmp_path / "project"
    settings = Project(root, {"out-dir": "~/bin"})
    assert binary_path(root / "a.spvasm", Project(root), settings) == tmp_path / "home/bin/a.spv"
    with pytest.raises(PermissionError):
        binary_path(root / "a.spvasm", settings)
