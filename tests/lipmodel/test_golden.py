import json

import lipmodel
from tests.lipmodel import golden


def test_results_change_only_with_the_model_version():
    recorded = json.loads(golden.FILE.read_text())
    assert recorded["version"] == lipmodel.MODEL_VERSION, (
        "The version is new, so record its results: python -m tests.lipmodel.golden"
    )
    assert golden.differences(recorded, golden.results()) == [], (
        "If this change is meant, raise REVISION in lipmodel/models/__init__.py, "
        "then run: python -m tests.lipmodel.golden"
    )
