"""The {placeholders} of a text. Braces inside a systematic name are none."""

import re

PLACEHOLDER = re.compile(r"(?<![\w\-)\]}])\{([^\W\d][\w \-]{0,40})\}(?![\-(\[{]|[a-z]{3})")


def placeholders_in(text: str) -> list[str]:
    """Their names, in the order written."""
    return PLACEHOLDER.findall(text) if "{" in text else []
