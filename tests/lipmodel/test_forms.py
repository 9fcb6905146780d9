"""Recordings as people bring them give the same verdict and times as a clean copy."""

from fractions import Fraction

import cv2
import numpy as np
import pytest

import lipmodel
from tests import faces
from tests.lipmodel import footage

FORMS = {}


def form(make):
    FORMS[make.__name__] = make
    return make


def written(folder, frames=None, name="take.mp4", **options):
    return faces.write(folder / name, frames or faces.talking(), **options)


def each(change):
    return [change(frame) for frame in faces.talking()]


def moved(frame, degrees, x=0, y=0, scale=1):
    matrix = cv2.getRotationMatrix2D((240, 180), degrees, scale) + np.array([[0, 0, x], [0, 0, y]])
    return cv2.warpAffine(frame, matrix, (480, 360), borderMode=cv2.BORDER_REPLICATE)


@form
def browser_webm_with_no_duration_and_a_variable_rate(folder):
    fine = faces.talking(fps=50)
    kept = np.cumsum([0, *np.random.default_rng(1).choice([1, 2, 2, 3, 4], len(fine))])
    kept = kept[kept < len(fine)]
    live = {"options": {"live": "1"}}
    return written(folder, [fine[i] for i in kept], "take.webm", times=kept / 50, container=live)


@form
def safari_fragmented_mp4_named_webm(folder):
    fragments = {"options": {"movflags": "frag_keyframe+empty_moov+default_base_moof"}}
    return written(folder, container=fragments).rename(folder / "take.webm")


def turned(folder, quarters, **flips):
    def prepare(stream):
        if not hasattr(stream, "set_display_rotation"):
            pytest.skip("PyAV 15 reads this flag, but cannot write it")
        stream.set_display_rotation(-90 * quarters, **flips)

    return written(folder, each(lambda f: np.rot90(f, quarters)), "take.mov", prepare=prepare)


for quarters in (1, 2, 3):
    FORMS[f"mov_with_rotation_flag_{90 * quarters}"] = lambda folder, q=quarters: turned(folder, q)
FORMS["mov_with_mirror_flag"] = lambda folder: turned(folder, 0, hflip=True)


@form
def ten_bit_hevc(folder):
    def prepare(stream):
        stream.pix_fmt = "yuv420p10le"
        stream.options = {"preset": "ultrafast", "x265-params": "log-level=none"}

    return written(folder, codec="libx265", prepare=prepare)


@form
def mirrored(folder):
    return written(folder, each(np.fliplr))


for fps in (15, 30, 60, 120):
    FORMS[f"at_{fps}_fps"] = lambda folder, fps=fps: written(
        folder, faces.talking(fps=fps), fps=fps
    )


@form
def four_k(folder):
    def enlarged(frame):
        return cv2.resize(frame[45:315], (3840, 2160))

    class Lazily:
        """The frames, without holding a gigabyte of them."""

        def __getitem__(self, index):
            return enlarged(faces.talking()[index])

    return faces.write(folder / "take.mp4", Lazily())


@form
def portrait(folder):
    return written(folder, each(lambda f: np.pad(f[:, 90:390], ((90, 90), (0, 0), (0, 0)))))


for suffix in ("mp4", "webm"):
    FORMS[f"{suffix}_with_a_late_first_timestamp"] = lambda folder, suffix=suffix: written(
        folder, name=f"take.{suffix}", times=7.4 + np.arange(len(faces.talking())) / 25
    )


@form
def non_square_pixels(folder):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    squeezed = each(lambda f: cv2.resize(f, (240, 360), interpolation=cv2.INTER_AREA))
    return written(folder, squeezed, prepare=prepare)


@form
def avi(folder):
    return written(folder, name="take.avi")


@form
def avi_with_reordered_frames(folder):
    def prepare(stream):
        stream.options = {"preset": "veryfast", "bf": "2"}

    return written(folder, name="take.avi", codec="libx264", prepare=prepare)


@form
def mpeg(folder):
    return written(folder, name="take.mpg")


@form
def a_name_with_spaces_accents_and_capitals(folder):
    return written(folder).rename(folder / "Zoë dit: «allô» 100%d.MP4")


@form
def tilted_head(folder):
    return written(folder, each(lambda frame: moved(frame, 25)))


@form
def moving_head(folder):
    sway = np.sin(np.arange(len(faces.talking())) / 25 * 2 * np.pi * 0.7)
    frames = zip(faces.talking(), sway, strict=True)
    return written(folder, [moved(f, 7 * s, 30 * s, 12 * s, 1 + 0.08 * s) for f, s in frames])


@form
def dim_light(folder):
    rng = np.random.default_rng(0)
    noisy = each(lambda f: np.clip(f * 0.18 + rng.normal(0, 1.5, f.shape), 0, 255).astype(np.uint8))
    return written(folder, noisy)


@form
def a_smaller_second_face(folder):
    behind = [cv2.resize(frame[:, 120:360], (120, 180)) for frame in faces.talking("b")[10:]]
    frames = each(np.copy)
    for index, frame in enumerate(frames):
        frame[:180, :120] = behind[index % len(behind)]
    return written(folder, frames)


@form
def a_face_that_leaves_for_a_few_frames(folder):
    frames = faces.talking()
    frames[8:12] = frames[36:40] = faces.empty_room()[:4]
    return written(folder, frames)


@pytest.mark.parametrize("name", FORMS)
def test_a_form_gives_the_times_and_verdicts_of_a_clean_copy(name, tmp_path):
    """None of these has a sound track; the corpus tests read files that do."""
    clean = footage.word("a")
    (found,) = lipmodel.analyse(FORMS[name](tmp_path)).utterances
    assert (found.start, found.end) == pytest.approx((clean.start, clean.end), abs=0.125)
    judge = lipmodel.Judge({"a": [clean], "b": [footage.word("b")]})
    assert [judge.verdict(found, word).outcome for word in "ab"] == ["match", "no_match"]


@pytest.mark.parametrize("name", ["mov_with_rotation_flag_90", "non_square_pixels", "at_120_fps"])
def test_the_playable_copy_is_upright_and_on_the_same_time_line(name, tmp_path):
    lipmodel.video.transcode(FORMS[name](tmp_path), tmp_path / "copy.mp4")
    copy = lipmodel.analyse(tmp_path / "copy.mp4")
    assert next(lipmodel.video.frames(tmp_path / "copy.mp4")).picture.width == faces.WIDTH
    assert copy.cut().start == pytest.approx(footage.word("a").start, abs=0.1)
