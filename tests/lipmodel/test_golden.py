import json

import pytest

import lipmodel
from lipmodel.judge import evidence
from tests.lipmodel import golden


def test_results_change_only_with_the_model_version():
    recorded = json.loads(golden.FILE.read_text())
    assert recorded["version"] == lipmodel.MODEL_VERSION, (
        "The version is new, so record its results: python -m tests.lipmodel.golden"
    )
    found = golden.results()
    assert golden.differences(recorded, found) == [], (
        f"If this is meant, raise {golden.unraised(recorded, found)} in lipmodel/models/__init__.py"
    )


def test_a_small_change_to_the_judge_cannot_be_recorded_under_the_same_version(
    monkeypatch, tmp_path
):
    recorded = json.loads(golden.FILE.read_text()) | {"version": lipmodel.MODEL_VERSION}
    monkeypatch.setattr(golden, "FILE", tmp_path / "golden.json")
    golden.FILE.write_text(json.dumps(recorded))
    monkeypatch.setattr(evidence, "SHARPNESS", evidence.SHARPNESS * 1.1)
    with pytest.raises(SystemExit, match="raise REVISION"):
        golden.record()
