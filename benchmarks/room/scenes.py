"""The accidents. Each takes a right attempt's footage, somebody else's, and a source of chance."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from benchmarks.room.footage import AFTER_S, FACE_SIZE, SIDE, Footage, grainy
from benchmarks.room.hands import Hand
from lipmodel.arrays import Array
from lipmodel.face import landmarks

Generator = np.random.Generator
Scene = Callable[[Footage, Footage, Generator], Footage]

TURN = np.radians(22)
_ROWS, _COLUMNS = np.indices((SIDE, SIDE), np.float32)


def clean(take: Footage, other: Footage, rng: Generator) -> Footage:
    return take


def hand(take: Footage, other: Footage, rng: Generator) -> Footage:
    """It hides the mouth for half of the speech or more."""
    first = rng.uniform(-0.3, 0.5)
    start, end = take.at(first), take.at(max(first, 0) + rng.uniform(0.5, 1))
    drawn = Hand.of(take.pictures[0], take.points[0], rng)
    arrived = np.interp(take.times, [start - 0.25, start, end, end + 0.25], [0, 1, 1, 0])
    pictures = map(drawn.over, take.pictures, take.points, arrived)
    return replace(take, pictures=grainy(list(pictures)))


def _beside(take: Footage, neighbour: list[Array], rng: Generator) -> Footage:
    """The neighbour's face is 0.85 to 1.3 times as large, and on either side."""
    scale, side = rng.uniform(0.85, 1.3), rng.choice([1, -1])
    zoom = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), 0, scale)
    zoomed = [
        cv2.warpAffine(picture, zoom, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
        for picture in neighbour
    ]
    pairs = zip(take.pictures, grainy(zoomed), strict=True)
    return replace(take, pictures=[np.hstack(pair[::side]) for pair in pairs])


def quiet_parent(take: Footage, other: Footage, rng: Generator) -> Footage:
    """The parent holds the pose before their speech, and sways by a few pixels."""
    sways = 3 * np.sin(np.outer(take.times, rng.uniform(1, 3, 2)))
    pictures = [
        cv2.warpAffine(
            other.pictures[0], np.c_[np.eye(2), sway], (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE
        )
        for sway in sways
    ]
    return _beside(take, pictures, rng)


def talking_parent(take: Footage, other: Footage, rng: Generator) -> Footage:
    """The parent starts within half a second of the child."""
    times = take.times - take.start + other.start + rng.uniform(-0.5, 0.5)
    index = np.minimum(np.searchsorted(other.times, times), len(other.times) - 1)
    return _beside(take, [other.pictures[i] for i in index], rng)


def _from_face(points: Array) -> Array:
    """Each pixel's squared distance from the middle of the face; about 1 at the head's edge."""
    x, y = points[landmarks.FACE_EDGE, :2].mean(axis=0).tolist()
    across, down = (_COLUMNS - x) / (0.9 * FACE_SIZE), (_ROWS - y) / (1.35 * FACE_SIZE)
    return np.asarray(across**2 + down**2)


def back_light(take: Footage, other: Footage, rng: Generator) -> Footage:
    """A window behind: the face keeps 12 to 35% of its light, under glare and twice the noise."""
    light, glare = rng.uniform(0.12, 0.35), rng.uniform(10, 50)
    pictures = []
    for picture, points in zip(take.pictures, take.points, strict=True):
        window = np.clip((_from_face(points) - 1) / 0.4, 0, 1)[..., None]
        pictures.append(window * 255 + (1 - window) * (light * picture + glare))
    return replace(take, pictures=grainy(pictures, 2))


def _turned(picture: Array, points: Array, angle: float) -> Array:
    """The picture wrapped on a rounded head with a nose, and seen from `angle` to the side."""
    x, y = points[landmarks.at(4)[0], :2].tolist()
    nose = np.exp(-((_COLUMNS - x) ** 2 + (_ROWS - y) ** 2 / 3) / (0.2 * FACE_SIZE) ** 2)
    depth = FACE_SIZE * (np.exp(-(_from_face(points) ** 1.5)) + 0.2 * nose)
    seen_at = x + (_COLUMNS - x) * np.cos(angle) + (depth - FACE_SIZE / 2) * np.sin(angle)
    source = np.array([np.interp(_COLUMNS[0], row, _COLUMNS[0]) for row in seen_at], np.float32)
    return cv2.remap(picture, source, _ROWS, cv2.INTER_LINEAR)


def turning_head(take: Footage, other: Footage, rng: Generator) -> Footage:
    """It turns away during the speech, turns to the camera, or swings from side to side."""
    share = np.clip((take.times - take.start) / (take.end - take.start), 0, 1)
    ways = [share, 1 - share, np.sin(2 * np.pi * 0.7 * take.times + rng.uniform(0, np.pi))]
    angles = rng.choice([-TURN, TURN]) * ways[rng.integers(3)]
    return replace(take, pictures=list(map(_turned, take.pictures, take.points, angles)))


def _during(take: Footage, seconds: float, rng: Generator) -> Array:
    """The frames of so many seconds, from some moment of the speech."""
    start = take.at(rng.uniform(0.1, 0.7))
    return np.asarray((take.times >= start) & (take.times < start + seconds))


def _without(take: Footage, gone: Array, picture: Array) -> Footage:
    pictures = [picture if lost else own for lost, own in zip(gone, take.pictures, strict=True)]
    return replace(take, pictures=pictures)


def lost_face(take: Footage, other: Footage, rng: Generator) -> Footage:
    return _without(take, _during(take, 0.4, rng), np.full((SIDE, SIDE, 3), 110, np.uint8))


def frozen_camera(take: Footage, other: Footage, rng: Generator) -> Footage:
    """For 0.3 to 1.5 s it repeats one picture, or sends none."""
    frozen = _during(take, rng.uniform(0.3, 1.5), rng)
    if rng.random() < 0.6:
        return _without(take, frozen, take.pictures[frozen.argmax()])
    kept = np.flatnonzero(~frozen)
    return replace(take, pictures=[take.pictures[i] for i in kept], times=take.times[kept])


def jumping_clock(take: Footage, other: Footage, rng: Generator) -> Footage:
    """No picture is lost, but their times jump 0.4 to 2 s forwards or back."""
    jump = rng.choice([-1, 1]) * rng.uniform(0.4, 2)
    return replace(take, times=take.times + jump * _during(take, np.inf, rng))


def _said(take: Footage, start: float, end: float) -> list[Array]:
    return take.pictures[slice(*np.searchsorted(take.times, [start, end]).tolist())]


def _joined(take: Footage, parts: list[list[Array]], pause: float) -> Footage:
    """The parts one after another, each fading into the next over `pause` seconds; then rest."""
    period, pictures = take.times[1] - take.times[0], parts[0]
    for part in [*parts[1:], _said(take, take.times[-1] - AFTER_S, np.inf)]:
        shares = np.linspace(0, 1, round(pause / period) + 2)[1:-1]
        pictures += grainy([(1 - share) * pictures[-1] + share * part[0] for share in shares])
        pictures += part
    times = np.arange(len(pictures)) * period
    return replace(take, pictures=pictures, times=times)


def _followed(take: Footage, more: list[Footage], rng: Generator) -> Footage:
    """The take's speech and then that of `more`, with pauses too short to end a live take."""
    parts = [_said(one, one.start, one.end) for one in more]
    return _joined(take, [_said(take, 0, take.end), *parts], rng.uniform(0.15, 0.4))


def said_twice(take: Footage, other: Footage, rng: Generator) -> Footage:
    return _followed(take, [take], rng)


def another_word_follows(take: Footage, other: Footage, rng: Generator) -> Footage:
    return _followed(take, take.other_words()[:1], rng)


def giggle_follows(take: Footage, other: Footage, rng: Generator) -> Footage:
    """For about a second, the mouth shakes around the widest smile of the speech."""
    corners = take.points[:, landmarks.at(61, 291), 0]
    speaking = (take.times >= take.start) & (take.times <= take.end)
    widest = int(np.argmax(np.ptp(corners, axis=1) * speaking))
    times = np.arange(0, rng.uniform(0.6, 1.4), take.times[1] - take.times[0])
    shaking = widest + np.round(1.4 * np.sin(2 * np.pi * 5 * times)).astype(int)
    giggle = [take.pictures[index] for index in shaking]
    return _joined(take, [_said(take, 0, take.end), giggle], rng.uniform(0.15, 0.4))


def recited(take: Footage, other: Footage, rng: Generator) -> Footage:
    """The word and two others, in any order. Here praise is the wrong verdict."""
    words = [take, *take.other_words()]
    first, *more = (words[index] for index in rng.permutation(3))
    return _followed(first, more, rng)


def half_the_word(take: Footage, other: Footage, rng: Generator) -> Footage:
    """It stops half way, and the lips come to rest. Here too praise is the wrong verdict."""
    return _joined(take, [_said(take, 0, take.at(0.5))], 0.2)


ROWS: dict[str, Scene] = {
    scene.__name__: scene
    for scene in (
        clean,
        hand,
        quiet_parent,
        talking_parent,
        back_light,
        turning_head,
        lost_face,
        frozen_camera,
        jumping_clock,
        said_twice,
        another_word_follows,
        giggle_follows,
        recited,
        half_the_word,
    )
}
