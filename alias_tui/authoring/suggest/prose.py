"""The prose of a way's body, without its markdown and code blocks."""

import re

_FENCED_CODE = re.compile(r"^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# These sections name other ways, so their words are the ones most likely to bleed.
_CROSS_REFERENCES = re.compile(
    r"^#+[ \t]*(?:see also|related|references)\b.*?(?=^#|\Z)",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_LINK_TARGET = re.compile(r"\]\([^)\n]*\)|https?://\S+")
_TAG = re.compile(r"<[^<>\n]*>")
_LINE_MARKER = re.compile(r"^\s*(?:#+|>+|[-+*]\s|\d+[.)]\s)\s*(?:\[[ xX]\])?")
# Inline code keeps its text, which often names the tools of the way's field.
_DECORATION = re.compile(r"[`*\[\]]|-{3,}")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\|")


def sentences_of(body: str) -> list[str]:
    """Those of the paragraphs and lists of `body`, with its headings and table cells."""
    for markup in (_FENCED_CODE, _COMMENT, _CROSS_REFERENCES, _LINK_TARGET, _TAG):
        body = markup.sub(" ", body)
    lines = (_DECORATION.sub("", _LINE_MARKER.sub("", line)) for line in body.splitlines())
    pieces = (piece for line in lines for piece in _SENTENCE_END.split(line))
    return [" ".join(piece.split()) for piece in pieces if any(map(str.isalpha, piece))]
