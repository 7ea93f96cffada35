"""Text for the people who read a protocol."""


def one_line(text: str) -> str:
    """The text with every line break, control code and invisible character made a space.

    Each of them could end a comment, be refused by an XML parser or reorder what a reviewer sees.
    """
    if not text.isprintable():
        text = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(text.split())
