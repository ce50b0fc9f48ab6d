"""This splits text into the tokens of a GGUF file's vocabulary, as llama.cpp does.

The `tokenizers` library cannot be set to do the same. Unlike BERT's own tokenizer, llama.cpp splits
a word of any length, such as a long hash, and keeps an accent that is a character of its own.
"""

import functools
import re
import string
import unicodedata
from collections.abc import Iterator
from itertools import islice

from gguf import TokenType

from alias_tui.embedding.gguf_file import GgufFile

_WORD_START = "▁"
# A token of these types, such as [SEP], is matched whole wherever it stands in a text.
_MARKER_TYPES = (TokenType.CONTROL, TokenType.USER_DEFINED)
_IDEOGRAPH = re.compile(
    "[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002b81f"
    "\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f]"
)


class GgufTokenizer:
    def __init__(self, file: GgufFile) -> None:
        kind = file.value("tokenizer.ggml.model")
        if kind != "bert":
            raise ValueError(f"its tokenizer is {kind!r}, and only 'bert' can be run")
        if not file.value("tokenizer.ggml.normalizer.lowercase", True):
            raise ValueError("its tokenizer keeps letter case, and only an uncased one can be run")
        tokens = file.value("tokenizer.ggml.tokens")
        self.size = len(tokens)
        self._id_by_token = {token: token_id for token_id, token in enumerate(tokens)}
        self._longest_token = max(map(len, tokens))
        # The defaults are llama.cpp's, and so is the spelling of "seperator".
        self._start_id = file.value("tokenizer.ggml.bos_token_id", 101)
        self._end_id = file.value("tokenizer.ggml.seperator_token_id", 102)
        self._unknown_id = file.value("tokenizer.ggml.unknown_token_id", 100)
        typed_tokens = zip(tokens, file.value("tokenizer.ggml.token_type", ()), strict=False)
        markers = [token for token, token_type in typed_tokens if token_type in _MARKER_TYPES]
        markers.append(tokens[self._unknown_id])
        self._marker_pattern = re.compile(f"({'|'.join(map(re.escape, markers))})")

    def tokenize(self, text: str, limit: int) -> tuple[list[int], bool]:
        """Give at most `limit` ids, with those of the start and the end, and whether it was cut."""
        room = limit - 2
        ids = list(islice(self._text_ids(text), room + 1))
        return [self._start_id, *ids[:room], self._end_id], len(ids) > room

    def _text_ids(self, text: str) -> Iterator[int]:
        # Splitting puts the markers at the odd indices.
        for index, part in enumerate(self._marker_pattern.split(text)):
            if index % 2:
                yield self._id_by_token[part]
            else:
                for word in "".join(map(_normalised, part)).split():
                    yield from self._word_ids(_WORD_START + word)

    def _word_ids(self, word: str) -> list[int]:
        """Take the longest token that fits, over and over. A word with a gap is wholly unknown."""
        ids = []
        start = 0
        while start < len(word):
            end = min(len(word), start + self._longest_token)
            while end > start and word[start:end] not in self._id_by_token:
                end -= 1
            if end == start:
                return [self._unknown_id]
            ids.append(self._id_by_token[word[start:end]])
            start = end
        return ids


@functools.cache
def _normalised(character: str) -> str:
    """Give the character without case or accent, and between spaces if it is a word by itself."""
    base = unicodedata.normalize("NFD", character)[0]
    category = unicodedata.category(base)
    if base in "\t\n\v\f\r\x85" or category.startswith("Z"):
        return " "
    if base == "\ufffd" or category in ("Cc", "Cf", "Co", "Cs"):
        return ""
    if category.startswith("P") or base in string.punctuation or _IDEOGRAPH.match(base):
        return f" {base} "
    return base.lower()
