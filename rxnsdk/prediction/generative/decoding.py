"""ReactGPT's number of examples and its sampling, in process and on a server alike."""

from typing import NamedTuple

DEFAULT_K = 2
MAX_K = 20

TEMPERATURE = 0.95
TOP_P = 0.95
TOP_K = 5
MAX_ANSWER_TOKENS = 1024


class Answer(NamedTuple):
    """A model's reply, and whether the model itself brought it to an end."""

    text: str
    finished: bool
