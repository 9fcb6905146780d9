"""Takes the combing out of a camcorder's interlaced pictures, which browsers show as they are."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, groupby

import av

from lipmodel.video.picture import Frame


def progressive(frames: Iterable[Frame]) -> Iterator[Frame]:
    for (is_interlaced, *_), alike in groupby(frames, _kind):
        yield from (_deinterlaced if is_interlaced else iter)(alike)


def _kind(frame: Frame) -> tuple[bool, int, int, str]:
    picture = frame.picture
    return picture.interlaced_frame, picture.width, picture.height, picture.format.name


def _deinterlaced(frames: Iterator[Frame]) -> Iterator[Frame]:
    first, graph = next(frames), av.filter.Graph()
    _, width, height, name = _kind(first)
    source = graph.add_buffer(width=width, height=height, format=name, time_base=Fraction(1, 25))
    graph.link_nodes(source, graph.add("yadif"), graph.add("buffersink")).configure()
    graph.push(first.picture)
    waiting = deque([first])  # the filter answers one picture late
    for frame in chain(frames, [None]):
        graph.push(frame.picture if frame else None)
        yield replace(waiting.popleft(), picture=graph.vpull())
        if frame:
            waiting.append(frame)
