"""A picture in any form that a phone, a scanner or the web gives is stored as the plain one is.

face.heic is the first drawn frame as a phone stores a photo: on its side, with a flag, in tiles.
"""

import io
from pathlib import Path

import cv2
import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from PIL import Image, ImageCms

from tests import faces
from tutor.curriculum import pictures
from tutor.curriculum.sharing import folders

HEIC = Path(__file__).with_name("face.heic").read_bytes()


def face(mode="RGB"):
    return Image.fromarray(faces.talking()[0]).convert(mode)


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def deep(mode):
    return np.array(face(mode), np.uint16) * 257


def sideways_avif():
    exif = Image.Exif()
    exif[274] = 6
    return saved(face().rotate(90, expand=True), "AVIF", exif=exif, speed=10)


def with_red_and_blue_swapped_in_its_profile():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    return saved(Image.merge("RGB", face().split()[::-1]), "PNG", icc_profile=swapped)


IN_COLOUR = {
    "heic": lambda: HEIC,
    "avif": sideways_avif,
    "16-bit png": lambda: cv2.imencode(".png", deep("RGB")[..., ::-1])[1].tobytes(),
    "16-bit tiff": lambda: cv2.imencode(".tiff", deep("RGB")[..., ::-1])[1].tobytes(),
    "palette png": lambda: saved(face().quantize(), "PNG"),
    "cmyk jpeg": lambda: saved(face("CMYK"), "JPEG"),
    "another profile": with_red_and_blue_swapped_in_its_profile,
    "damaged profile": lambda: saved(face(), "PNG", icc_profile=b"nonsense"),
}
IN_GREY = {
    "16-bit grey png": lambda: saved(Image.fromarray(deep("L")), "PNG"),
    "big-endian tiff": lambda: saved(Image.fromarray(deep("L").astype(">u2")), "TIFF"),
    "float tiff": lambda: saved(Image.fromarray(deep("L") / np.float32(65535)), "TIFF"),
    "grey and alpha": lambda: saved(face("LA"), "PNG"),
}


@pytest.mark.parametrize("name", IN_COLOUR | IN_GREY)
def test_a_picture_is_stored_as_the_plain_one_is(name):
    stored = pictures.shrunk(io.BytesIO((IN_COLOUR | IN_GREY)[name]())).read()
    plain = face("L" if name in IN_GREY else "RGB").convert("RGB")
    found = np.array(Image.open(io.BytesIO(stored)).convert("RGB"), float)
    assert np.abs(found - np.array(plain)).mean() < 3
    assert b"SecretPhone" not in stored


@pytest.mark.parametrize(
    "data", [HEIC[:40], HEIC[: len(HEIC) // 2], b"\0\0\0\x1cftypavif" + bytes(99)]
)
def test_a_cut_off_picture_is_refused_with_a_message(data):
    with pytest.raises(ValidationError, match="not a picture"):
        pictures.shrunk(io.BytesIO(data))


def test_a_folder_takes_a_moving_gif_as_a_video_unless_the_word_has_one(tmp_path):
    moving = saved(face(), "GIF", save_all=True, append_images=[face("L")])
    named = {"ball.M2TS": b"", "ball.gif": moving, "cat.gif": moving, "cat.heic": HEIC}
    for name, data in (named | {"dog.gif": saved(face(), "GIF")}).items():
        (tmp_path / name).write_bytes(data)
    contents, skipped = folders.read(tmp_path, title="Pets", speaker="Tess", language="en")
    assert [
        (word.text, [Path(r.video).name for r in word.references], Path(word.picture).name)
        for word in contents.manifest.words
    ] == [("ball", ["ball.M2TS"], "ball.gif"), ("cat", ["cat.gif"], "cat.heic")]
    assert [path.name for path in skipped] == ["dog.gif"]


def test_the_file_choosers_offer_these_kinds(client, instructor, learner, reference):
    client.force_login(instructor)
    page = client.get(reverse("curriculum:word", args=[reference.word.pk])).text
    assert ".m2ts" in page and ".heic" in page and 'accept=""' not in page
    client.force_login(learner)
    assert ".gif,.m2t," in client.get(reverse("practice:word", args=[reference.word.pk])).text
