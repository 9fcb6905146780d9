"""A drawn hand, in the skin colour of the face that it covers."""

from dataclasses import dataclass

import cv2
import numpy as np

from lipmodel.arrays import Array
from lipmodel.face import landmarks, pose


@dataclass(frozen=True)
class Hand:
    colour: Array  # RGB
    angle: float  # of the fingers in radians, clockwise from pointing to the right
    finger: float  # a finger's width, in face sizes
    relief: float  # how much darker the creases are; 0 is as flat as a card
    offset: tuple[float, float]  # from the mouth, along the fingers and across them, in face sizes

    @classmethod
    def of(cls, picture: Array, points: Array, rng: np.random.Generator) -> "Hand":
        x, y = points[landmarks.at(216, 436), :2].round().astype(int).T
        return cls(
            colour=picture[y, x].mean(axis=0) * rng.uniform(0.85, 1.2),
            angle=rng.uniform(-np.pi, 0),
            finger=rng.uniform(0.17, 0.22),
            relief=rng.uniform(0.15, 0.5) * (rng.random() < 0.8),
            offset=(rng.uniform(-0.2, 0.1), rng.uniform(-0.08, 0.08)),
        )

    def over(self, picture: Array, points: Array, arrived: float) -> Array:
        """The picture with the hand `arrived` of the way to the mouth, from 0 to 1."""
        if arrived <= 0:
            return picture
        rows, columns = np.indices(picture.shape[:2])
        mouth = points[landmarks.OUTER, :2].mean(axis=0) @ (1, 1j)
        place = (columns + 1j * rows - mouth) * np.exp(-1j * self.angle) / pose.size(points)
        along = place.real - self.offset[0] + 1.6 * (1 - arrived)
        across = (place.imag - self.offset[1]) / self.finger
        roundness = np.abs(np.sin(np.pi * across)) ** 0.5
        tips = 0.45 - 0.04 * across**2 + 0.1 * roundness
        inside = (np.abs(across) < 2) & (along < tips)
        fingers = np.clip((along + 0.4) / 0.2, 0, 1)  # the creases fade into the back of the hand
        shade = 1 - self.relief * (fingers * (1 - roundness) + 0.06 * across**2)
        cover = cv2.GaussianBlur(inside.astype(np.float32), (0, 0), 1)[..., None]
        shadow = 1 - self.relief * np.roll(cv2.GaussianBlur(cover, (0, 0), 3), 3, axis=0)[..., None]
        drawn = cover * shade[..., None] * self.colour + (1 - cover) * shadow * picture
        return np.asarray(np.clip(drawn, 0, 255), np.uint8)
