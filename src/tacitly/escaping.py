"""Keep users' text from acting on the terminal."""

# Control characters, and the marks that reorder or break a line.
_ACTIVE = (*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _ACTIVE if chr(code) not in "\n\t"}


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey. Line feeds and tabs stay."""
    return text.translate(_ESCAPES).encode(errors="backslashreplace").decode()
