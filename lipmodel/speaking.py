"""Which of several faces speaks, by the intensity detector (Siatras et al., section 1)."""

from dataclasses import dataclass, replace

import numpy as np

from lipmodel.face import landmarks, pose
from lipmodel.recording import Recording, Span


@dataclass(frozen=True, eq=False)
class Speaker:
    """One face of a video.

    Attributes
    ----------
    x, y, size : float
        Its usual middle, and about the distance between its eyes' outer corners, in pixels of the
        upright picture.
    speech : list of Span
        When it speaks.
    recording : Recording
        Its own lip track.
    """

    x: float
    y: float
    size: float
    speech: list[Span]
    recording: Recording

    @property
    def seconds(self) -> float:
        return sum(span.end - span.start for span in self.speech)


def speakers(recordings: list[Recording]) -> list[Speaker]:
    """Each face's place and speech. The recordings are those of one video."""
    found = []
    for recording in recordings:
        points = recording.track.points
        x, y = np.median(points[:, landmarks.FACE_EDGE, :2].mean(axis=1), axis=0).tolist()
        size = float(np.median(pose.size(points)))
        found.append(Speaker(x, y, size, _speech(recording), recording))
    return found


def _speech(recording: Recording) -> list[Span]:
    """What the detector saw, if the lips moved in it. A nod or a shadow also changes pixels."""
    return [
        span
        for span in recording.speech
        if any(said.start < span.end and said.end > span.start for said in recording.utterances)
    ]


def of_the_speaker(recordings: list[Recording]) -> Recording:
    """The recording of the face that speaks longest, which notes when any other spoke."""
    if len(recordings) == 1:
        return recordings[0]
    faces = speakers(recordings)
    least = pose.BYSTANDER_SHARE * max(face.size for face in faces)
    near = [face for face in faces if face.size >= least]
    chosen = max(near, key=lambda f: (f.seconds, bool(f.recording.utterances), f.size))
    others = [(s.start, s.end) for face in near if face is not chosen for s in face.speech]
    if not others:
        return chosen.recording
    track = replace(chosen.recording.track, others_spoke=np.array(sorted(others)))
    return Recording(track, chosen.recording.speaker)
