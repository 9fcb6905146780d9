"""Brings HDR and wide-gamut colour to the ordinary range, as ITU-R BT.2408 describes."""

from dataclasses import dataclass
from functools import cache

import av
import cv2
import numpy as np

from lipmodel.arrays import Array

# Codes of ITU-T H.273, for the transfer curve and for the primaries.
_PQ, _HLG, _BT2020 = 16, 18, 9
WHITE_NITS, HLG_PEAK_NITS = 203, 1000  # BT.2408: a white card, and HLG's nominal display
GAMMA = 2.4  # BT.1886: an ordinary display's
KNEE = 0.75  # of white's light, above which highlights are eased in and not clipped; a guess
# BT.2020, rows R, G, B by columns Y, U, V; and from its primaries to BT.709's (BT.2407).
_YUV_TO_RGB = np.array([[1, 0, 1.4746], [1, -0.16455, -0.57135], [1, 1.8814, 0]])
_TO_709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
_TOP = 2**16 - 1
_ROOT_STEPS = 4096  # to the square root of white's light, in the table of `_shades`


@dataclass(frozen=True)
class Wide:
    """Colours that would look washed out if they were taken for ordinary ones."""

    curve: int
    primaries: int


def wide(decoder: av.VideoCodecContext) -> Wide | None:
    is_wide = decoder.color_trc in (_PQ, _HLG) or decoder.color_primaries == _BT2020
    return Wide(decoder.color_trc, decoder.color_primaries) if is_wide else None


def mapped(yuv: Array, colours: Wide, *, full_range: bool) -> Array:
    """Ordinary 8-bit RGB from 10-bit samples, both of shape (rows, columns, 3)."""
    black, spans = (0, (1023, 1023, 1023)) if full_range else (64, (876, 896, 896))
    linear = _YUV_TO_RGB * _TOP / np.array(spans)
    signal = cv2.transform(yuv, np.column_stack([linear, -linear @ (black, 512, 512)]))
    light = _lights(colours.curve).take(np.asarray(signal, np.uint16))
    if colours.primaries == _BT2020:
        light = np.maximum(cv2.transform(light, _TO_709), 0)
    index = (np.sqrt(light) * _ROOT_STEPS).astype(np.uint16)
    return np.asarray(_shades(is_hdr=colours.curve in (_PQ, _HLG)).take(index))


@cache
def _lights(curve: int) -> Array:
    """The light that each 16-bit signal stands for, where white is 1 (BT.2100, tables 4 and 5)."""
    signal = np.linspace(0, 1, _TOP + 1)
    if curve == _PQ:
        root = signal ** (32 / 2523)
        ratio = np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)
        light = ratio ** (8192 / 1305) * 10_000 / WHITE_NITS
    elif curve == _HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(signal <= 0.5, signal**2 / 3, bright)
        # The system gamma goes on each colour apart, as it does with an ordinary camera.
        light = scene**1.2 * HLG_PEAK_NITS / WHITE_NITS
    else:
        light = signal**GAMMA
    return light.astype(np.float32)


@cache
def _shades(*, is_hdr: bool) -> Array:
    light = (np.arange(_TOP + 1) / _ROOT_STEPS) ** 2
    if is_hdr:
        over = np.maximum(light - KNEE, 0)
        light = np.minimum(light, KNEE) + (1 - KNEE) * over / (over + 1 - KNEE)
    return np.asarray(np.round(255 * np.minimum(light, 1) ** (1 / GAMMA)), np.uint8)
