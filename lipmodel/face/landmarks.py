"""Which FaceMesh points are kept, and where each stands in a track.

Stored tracks depend on the order of `MESH_INDICES`. "Right" is the speaker's right.
"""

# Each contour runs from the right corner of the mouth to the left.
_OUTER_TOP = [61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291]
_OUTER_BOTTOM = [146, 91, 181, 84, 17, 314, 405, 321, 375]
_INNER_TOP = [78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308]
_INNER_BOTTOM = [95, 88, 178, 87, 14, 317, 402, 318, 324]
_AROUND = [[164], [18], [200], [199], [176, 152, 400], [172, 397], [216, 436], [212, 432]]
_SKULL = [[33, 263], [133, 362], [234, 454], [98, 327], [10], [168], [6], [4], [2]]
_ROWS = [_OUTER_TOP, _OUTER_BOTTOM, _INNER_TOP, _INNER_BOTTOM, *_AROUND, *_SKULL]

MESH_INDICES = [index for row in _ROWS for index in row]
COUNT = len(MESH_INDICES)


def at(*mesh_indices: int) -> list[int]:
    """The places in a track of these FaceMesh points."""
    return [MESH_INDICES.index(index) for index in mesh_indices]


MIRROR = at(*(index for row in _ROWS for index in reversed(row)))
"""For each point, its twin on the other side of the face."""

OUTER = at(*_OUTER_TOP, *reversed(_OUTER_BOTTOM))
INNER = at(*_INNER_TOP, *reversed(_INNER_BOTTOM))
"""The closed outlines of the lips, 20 points each, clockwise from the right corner."""

SKULL = at(*(index for row in _SKULL for index in row))
"""Points that speech does not move."""

EYES = at(33, 263)
FACE_EDGE = at(10, 152, 234, 454)

# Mazuera and Tian do not list their 19 points; these give their counts.
PAPER_TOP = at(61, 40, 37, 0, 267, 270, 291)
PAPER_BOTTOM = at(321, 314, 17, 84, 91)
PAPER_INNER = at(78, 81, 13, 311, 308, 402, 14)
PAPER = PAPER_TOP + PAPER_BOTTOM + PAPER_INNER
