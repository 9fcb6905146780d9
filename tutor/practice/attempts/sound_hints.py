"""How to make each sound of English, in a child's words.

Consonants follow their place, manner and voicing on the usual chart of English. Vowels follow
American English: the tongue's height and backness, the lips' rounding, and any glide.
"""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from tutor.analysis import phonetics

HOW = {
    "P": _("Close your lips, then a puff of air. No voice."),
    "B": _("Close your lips, then open them. Voice on."),
    "M": _("Close your lips and hum through your nose."),
    "T": _("Tap your tongue behind your top teeth, with a puff of air. No voice."),
    "D": _("Tap your tongue behind your top teeth. Voice on."),
    "N": _("Hold your tongue behind your top teeth and hum through your nose."),
    "K": _("Lift the back of your tongue, then a puff of air. No voice."),
    "G": _("Lift the back of your tongue, then let it drop. Voice on."),
    "NG": _("Hold the back of your tongue up and hum through your nose."),
    "F": _("Top teeth on your bottom lip, and blow. No voice."),
    "V": _("Top teeth on your bottom lip, and buzz. Voice on."),
    "TH": _("Tongue between your teeth, and blow. No voice."),
    "DH": _("Tongue between your teeth, and buzz. Voice on."),
    "S": _("Teeth close, tongue behind them, and hiss. No voice."),
    "Z": _("Teeth close, tongue behind them, and buzz. Voice on."),
    "SH": _("Lips forward, tongue a little back, and blow. No voice."),
    "ZH": _("Lips forward, tongue a little back, and buzz. Voice on."),
    "CH": _("Lips forward. Stop the air with your tongue, then let it burst. No voice."),
    "JH": _("Lips forward. Stop the air with your tongue, then let it burst. Voice on."),
    "HH": _("Open your mouth and breathe out. No voice."),
    "L": _("Hold your tongue tip behind your top teeth. Voice on, through your mouth."),
    "R": _("Pull your tongue up and back. The tip touches nothing. Voice on."),
    "W": _("Make your lips small and round, then open them. Voice on."),
    "Y": _("Start with your tongue high, as for ee, then slide on. Voice on."),
    "IY": _("Smile, with your tongue high at the front."),
    "IH": _("Open a little, with your lips relaxed. Keep it short."),
    "EY": _("Start half open, then close to a smile."),
    "EH": _("Open half-way, with your tongue at the front. Keep it short."),
    "AE": _("Open wide, with your tongue low at the front."),
    "AA": _("Open wide, with your tongue low at the back."),
    "AO": _("Drop your jaw and round your lips a little."),
    "OW": _("Start half open, then make your lips round and small."),
    "UH": _("Round your lips a little, with your tongue high at the back. Keep it short."),
    "UW": _("Make your lips small and round, with your tongue high at the back."),
    "AH": _("Open half-way and relax your tongue. Keep it short."),
    "ER": _("Pull your tongue up and back, with your lips a little forward."),
    "AY": _("Open wide, then close to a smile."),
    "AW": _("Open wide, then round your lips."),
    "OY": _("Start with round lips, then smile."),
}
# For sounds whose spelling a child could read in more than one way.
EXAMPLES = {
    **{"IY": "see", "IH": "sit", "EY": "day", "EH": "bed", "AE": "cat", "AA": "father"},
    **{"AO": "saw", "OW": "go", "UH": "book", "UW": "moon", "AH": "cup", "ER": "her"},
    **{"AY": "my", "AW": "cow", "OY": "boy"},
    **{"TH": "thin", "DH": "this", "ZH": "treasure", "NG": "sing"},
}

# Where the mouth was right, only what differs is named.
_NOSE = _("Hum it through your nose.")
_MOUTH = _("Send the air out of your mouth, not your nose.")
_STOPS = [("P", "B", "M"), ("T", "D", "N"), ("K", "G", "NG")]  # voiceless, voiced, nasal
_HISSES = [("F", "V"), ("TH", "DH"), ("S", "Z"), ("SH", "ZH"), ("CH", "JH")]  # voiceless, voiced
INSTEAD = {  # by the sound that was wanted and the one that was heard
    **{(off, on): _("A puff of air, no voice.") for off, on, _nasal in _STOPS},
    **{(off, on): _("Only air, no voice.") for off, on in _HISSES},
    **{(on, off): _("Voice on. Feel your throat buzz.") for off, on, *_n in [*_STOPS, *_HISSES]},
    **{(nasal, on): _NOSE for _off, on, nasal in _STOPS},
    **{(on, nasal): _MOUTH for _off, on, nasal in _STOPS},
}


@dataclass(frozen=True)
class SoundHint:
    spelling: str
    what: str  # "I heard b. Say p."
    how: str  # "A puff of air, no voice."


def for_sound(symbol: str, heard_as: str | None, *, is_sure: bool = True) -> SoundHint:
    """`heard_as` is another symbol, "" if the sound was left out, or None if that is unknown.

    `is_sure` is whether the word as a whole was found to be wrong.
    """
    spelling = phonetics.spelling(symbol)
    names = {"sound": spelling, "example": EXAMPLES.get(symbol)}
    say = _("Say %(sound)s, as in %(example)s.") if symbol in EXAMPLES else _("Say %(sound)s.")
    sentences = [say % names]
    if heard_as == "":
        sentences.insert(0, _("I did not hear %(sound)s.") % names)
    elif heard_as and (other := phonetics.spelling(heard_as)) != spelling:
        heard = _("I heard %(sound)s.") if is_sure else _("I think I heard %(sound)s.")
        sentences.insert(0, heard % {"sound": other})
    how = INSTEAD.get((symbol, heard_as or ""), HOW[symbol])
    return SoundHint(spelling, " ".join(sentences), str(how))
