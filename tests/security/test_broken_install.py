"""A library that does not load stops the start with its remedy, and no traceback."""

import os

import pytest

from tests.security.visitor import liptutor


@pytest.mark.parametrize("library", ["mediapipe", "onnxruntime"])
def test_a_missing_visual_cpp_runtime_is_named(tmp_path, monkeypatch, library):
    complaint = "DLL load failed while importing _bindings: The module could not be found."
    (tmp_path / f"{library}.py").write_text(f"raise ImportError({complaint!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    done = liptutor(tmp_path / "data", "serve", "--port", "0")
    assert done.returncode == 1
    assert "Visual C++" in done.stderr and "Traceback" not in done.stderr
