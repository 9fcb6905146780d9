"""Videos from phones, camcorders and editors give the clean file's verdict and playable copy."""

import av
import cv2
import numpy as np
import pytest
from PIL import Image

import lipmodel
from tests import faces
from tests.lipmodel import footage
from tutor.analysis.jobs import references, videos

PQ, HLG = 16, 18
MIDWAY = 28  # a frame in the middle of the word
TO_2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])


def hdr_planes(rgb, curve):
    """By BT.2100's own formulas, with white at 203 nits. Only every other pixel gives colour."""
    nits = 203 * (rgb.astype(np.float32) / 255) ** 2.4 @ TO_2020.T.astype(np.float32)
    if curve == PQ:
        power = (nits / 10_000) ** 0.15930176
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    else:
        scene = (nits / 1000) ** (1 / 1.2)
        bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-3)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    luma = signal @ np.array([0.2627, 0.678, 0.0593], np.float32)
    blue, red = (signal[..., 2] - luma) / 1.8814, (signal[..., 0] - luma) / 1.4746
    planes = 64 + 876 * luma, 512 + 896 * blue[::2, ::2], 512 + 896 * red[::2, ::2]
    return [plane.round().astype(np.uint16) for plane in planes]


def hdr(folder, curve):
    with av.open(str(path := folder / "take.mov"), "w") as output:
        stream = output.add_stream("libx264", faces.FPS, {"crf": "12", "preset": "ultrafast"})
        stream.width, stream.height, stream.pix_fmt = faces.WIDTH, faces.HEIGHT, "yuv420p10le"
        codec = stream.codec_context
        codec.color_trc, codec.color_primaries, codec.colorspace = curve, 9, 9
        for rgb in faces.talking():
            picture = av.VideoFrame(faces.WIDTH, faces.HEIGHT, "yuv420p10le")
            for plane, samples in zip(picture.planes, hdr_planes(rgb, curve), strict=True):
                plane.update(np.pad(samples, ((0, 0), (0, plane.line_size // 2 - plane.width))))
            output.mux(stream.encode(picture))
        output.mux(stream.encode())
    return path


def turned(folder, quarters, blank=0):
    frames = faces.empty_room()[:blank] + faces.talking()[blank:]
    return faces.write(folder / "take.mp4", [np.rot90(frame, quarters) for frame in frames])


def changing(folder, before, after):
    """Each JPEG has a size of its own."""
    changed = [(after if i >= MIDWAY else before)(frame) for i, frame in enumerate(faces.talking())]
    jpegs = [cv2.imencode(".jpg", frame[..., ::-1])[1].tobytes() for frame in changed]
    lipmodel.write_pictures(
        [(index / faces.FPS, jpeg) for index, jpeg in enumerate(jpegs)], folder / "take.mkv"
    )
    return folder / "take.mkv"


def covered(folder, name, codec, pixels):
    with av.open(str(folder / name), "w") as output:
        cover, film = output.add_stream(codec, faces.FPS), output.add_stream("libx264", faces.FPS)
        for stream, frames in ((cover, faces.empty_room()[:1]), (film, faces.talking())):
            stream.height, stream.width = frames[0].shape[:2]
        cover.pix_fmt, film.options = pixels, {"crf": "18", "preset": "ultrafast"}
        for stream, frames in ((cover, faces.empty_room()[:1]), (film, faces.talking())):
            for rgb in frames:
                output.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, format="rgb24")))
            output.mux(stream.encode())
    return folder / name


def camcorder(folder, frames=None):
    def interlaced(stream):
        stream.options = {"crf": "18", "preset": "ultrafast", "flags": "+ildct"}

    container = {"format": "mpegts", "options": {"mpegts_m2ts_mode": "1"}}
    frames = frames or faces.talking()
    return faces.write(folder / "take.m2ts", frames, container=container, prepare=interlaced)


def gif(folder):
    first, *more = (Image.fromarray(f).quantize(method=2, dither=0) for f in faces.talking())
    first.save(folder / "take.gif", save_all=True, append_images=more, duration=40, loop=0)
    return folder / "take.gif"


def narrow(frame):
    return frame[:, 120:360]


def tall(frame):
    """As when the phone is turned: the face keeps its size in pixels."""
    return np.pad(narrow(frame), ((90, 90), (30, 30), (0, 0)), mode="edge")


FORMS = {
    "hlg": lambda folder: hdr(folder, HLG),
    "pq": lambda folder: hdr(folder, PQ),
    "on its left side": lambda folder: turned(folder, 1),
    "upside down": lambda folder: turned(folder, 2),
    "on its right side, with nobody there at first": lambda folder: turned(folder, 3, blank=3),
    "smaller midway": lambda folder: changing(folder, np.copy, lambda f: cv2.resize(f, (320, 240))),
    "jpeg cover in mp4": lambda folder: covered(folder, "take.mp4", "mjpeg", "yuvj420p"),
    "h.264 cover in mkv": lambda folder: covered(folder, "take.mkv", "libx264", "yuv420p"),
    "m2ts": camcorder,
    "gif": gif,
}


def pictures(path):
    with av.open(str(path)) as container:
        return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])


def prepared(source):
    """What a lesson stores: the take, and the pictures of its copy."""
    copy = source.with_name("copy.mp4")
    track = references.prepare_video(source, copy, source.with_name("progress")).track
    take = lipmodel.Recording.from_bytes(track).cut()
    clean = footage.word("a")
    judge = lipmodel.Judge({"#1": [clean], "#2": [footage.word("b")]})
    assert [judge.verdict(take, word).outcome for word in ("#1", "#2")] == ["match", "no_match"]
    assert (take.start, take.end) == pytest.approx((clean.start, clean.end), abs=0.125)
    return take, pictures(copy)


def assert_looks_clean(picture, clean):
    assert picture.shape == clean.shape
    assert np.abs(picture.astype(float) - clean).mean() < 5


@pytest.mark.parametrize("name", FORMS)
def test_a_video_is_tracked_and_stored_as_the_clean_one_is(name, tmp_path):
    take, copy = prepared(FORMS[name](tmp_path))
    assert_looks_clean(copy[-1], faces.talking()[-1])
    lips, clean = (lipmodel.outlines(one).outer[-1] for one in (take, footage.word("a")))
    assert lips.mean(axis=0) == pytest.approx(clean.mean(axis=0), abs=3)


@pytest.mark.parametrize(("change", "scale"), [(narrow, 1), (tall, 2 / 3)])
def test_a_picture_that_changes_shape_gets_bars_and_is_not_stretched(change, scale, tmp_path):
    _, copy = prepared(changing(tmp_path, np.copy, change))
    fitted = cv2.resize(change(faces.talking()[-1]), None, fx=scale, fy=scale)
    bar = (faces.WIDTH - fitted.shape[1]) // 2
    assert_looks_clean(copy[-1], np.pad(fitted, ((0, 0), (bar, bar), (0, 0))))


@pytest.mark.parametrize(("is_live", "width"), [(False, faces.WIDTH), (True, faces.HEIGHT)])
def test_an_attempts_replay_is_turned_as_its_track_was(is_live, width, tmp_path):
    videos.transcode_with_sound(turned(tmp_path, 1), tmp_path / "copy.mp4", is_live)
    assert pictures(tmp_path / "copy.mp4").shape[2] == width


def test_a_video_with_no_face_is_not_turned(tmp_path):
    assert lipmodel.turns(faces.write(tmp_path / "room.mp4", faces.empty_room()[:10])) == 0


def test_an_interlaced_video_is_stored_without_combing(tmp_path):
    woven = np.zeros((6, 64, 256, 3), np.uint8)
    for field in range(12):  # a bar that moves between one field and the next
        woven[field // 2, field % 2 :: 2, 20 * field : 20 * field + 20] = 255
    lipmodel.video.transcode(camcorder(tmp_path, list(woven)), tmp_path / "copy.mp4")
    copy = pictures(tmp_path / "copy.mp4").astype(float)
    assert len(copy) == len(woven)
    combing = [np.abs(np.diff(one[1:-1].astype(float), axis=1)).mean() for one in (copy, woven)]
    assert combing[0] < 0.1 * combing[1]
