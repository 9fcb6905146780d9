"""SVG, scripts and date fields read what templates write, so these stay as they are in English."""

DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
DATE_INPUT_FORMATS = ["%Y-%m-%d"]
# Day first is usual in Spanish, but month first in the United States.
SHORT_DATETIME_FORMAT = "j b Y, H:i"
