"""The corpus's scorer with FaceMesh run on every frame, to show what sparing it costs."""

import runpy
from unittest.mock import patch

from benchmarks.live import CORPUS
from lipmodel.face import landmark_cache
from lipmodel.speech import intensity


def main() -> None:
    with (
        patch.object(intensity.Gate, "opens", lambda gate, drift: True),
        patch.object(landmark_cache.Memory, "recall", lambda memory, frame: None),
    ):
        runpy.run_path(str(CORPUS.parent / "score.py"), run_name="__main__")


if __name__ == "__main__":
    main()
