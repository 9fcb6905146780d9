"""The 39 sounds of English, as ARPAbet symbols without stress."""

VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
CONSONANTS = (
    *("B", "CH", "D", "DH", "F", "G", "HH", "JH", "K", "L", "M", "N"),
    *("NG", "P", "R", "S", "SH", "T", "TH", "V", "W", "Y", "Z", "ZH"),
)
SYMBOLS = (*VOWELS, *CONSONANTS)
NUMBERS = {symbol: number for number, symbol in enumerate(("", *SYMBOLS))}
"""Each symbol's column in the speech encoder's beliefs. The empty symbol, no sound, is 0."""

Symbols = tuple[str, ...]
