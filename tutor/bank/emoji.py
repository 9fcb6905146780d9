"""What may stand as a word's emoji."""

LONGEST = 16  # code points; a family of four takes seven
_SYMBOL = r"[\u2190-\u2BFF\u3030\u303D\u3297\u3299\U0001F000-\U0001FAFF]"
_KEYCAP = r"[0-9#*]\uFE0F?\u20E3"
_ONE = rf"(?:{_KEYCAP}|{_SYMBOL}[\uFE0F\U0001F1E6-\U0001F1FF\U0001F3FB-\U0001F3FF]?)"
# One emoji, which may be several joined, or nothing.
PATTERN = rf"^(?:{_ONE}(?:\u200D{_ONE})*)?\Z"
