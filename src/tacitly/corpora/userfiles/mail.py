"""The text of a saved email (.eml)."""

from typing import Any

from tacitly import limits
from tacitly.corpora.userfiles.webpage import visible_text
from tacitly.errors import TacitlyError
from tacitly.text.decoding import Decoded, Source, too_long


def read_mail(source: Source) -> Decoded:
    """A plain message as it stands, and of an encoded one, its body."""
    from email import message_from_bytes, policy

    if len(data := source.stream.read(limits.LINE + 1)) > limits.LINE:
        raise too_long(source.name, limits.LINE)
    try:
        message: Any = message_from_bytes(data, policy=policy.default)
        encoded = message.get("content-transfer-encoding", "").lower().startswith(("q", "base"))
        if message.get_content_type() == "text/plain" and not encoded:
            declared = message.get_content_charset()  # ASCII is often claimed wrongly.
            return Source.of(data, source.name, None if declared == "us-ascii" else declared).read()
        if (body := message.get_body(("plain", "html"))) is None:
            raise ValueError("it has no text")
        text, attached = body.get_content(), sum(1 for _ in message.iter_attachments())
    except TacitlyError:
        raise
    except Exception as error:  # The library's faults on malformed headers have no common class.
        raise TacitlyError(
            f"{source.name}: cannot read this email ({error}). Save its text as a .txt file."
        ) from error
    if body.get_content_subtype() == "html":
        text = visible_text(text, source.name)
    return Decoded(text, [f"{source.name}: its attachments were not read."] * bool(attached))
