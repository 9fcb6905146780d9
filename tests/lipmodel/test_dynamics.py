import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from lipmodel.face import landmarks, pose
from lipmodel.features import dynamics
from tests.lipmodel import footage


def test_the_papers_counts():
    shapes = footage.word("a").motion.shapes
    assert len(set(landmarks.PAPER)) == 19
    assert len(set(landmarks.PAPER) & set(landmarks.OUTER)) == 12
    assert dynamics.stretch(shapes).shape == (len(shapes), 35)
    assert dynamics.point(shapes).shape == (len(shapes), 41)


def test_s1_sums_the_distances_from_top_to_bottom():
    shape = np.zeros((landmarks.COUNT, 2))
    shape[landmarks.PAPER_BOTTOM] = (0.3, 0.4)
    assert dynamics.s1(shape) == pytest.approx(35 * 0.5)


def test_the_measures_follow_the_drawn_mouth():
    wide_open, rounded = (footage.word(pattern).motion.shapes for pattern in "ab")
    assert dynamics.opening(wide_open).max() == pytest.approx(0.23, abs=0.04)
    assert dynamics.opening(wide_open).min() < 0.01
    assert np.ptp(dynamics.width(rounded)) > 2 * np.ptp(dynamics.width(wide_open))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.tuples(*[st.floats(-40, 40)] * 3), st.floats(0.3, 5), st.floats(-500, 500), st.booleans())
def test_the_shape_is_free_of_turn_size_place_and_mirror(degrees, scale, shift, mirror):
    points = footage.word("a").recording.track.points
    moved = points @ Rotation.from_euler("xyz", degrees, degrees=True).as_matrix() * scale + shift
    if mirror:
        moved = moved[:, landmarks.MIRROR] * (-1, 1, 1)
    np.testing.assert_allclose(pose.frontal(moved), pose.frontal(points), atol=1e-4)
