"""Splits a shell script into its simple commands, with tree-sitter-bash.

The commands are put together from the parser's tokens, and not read off its tree. A script that
is cut short has no useful tree, and the grammar misplaces redirections and some line breaks even
in a valid one, while its tokens are right in both cases.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct, field

if TYPE_CHECKING:
    from tree_sitter import Language, Node

# The parser needs quadratic time for some input, such as thousands of stray brackets, so a
# longer script is given to it in pieces, and without the inside of any longer string.
_PIECE_BYTES = 4096
_MOST_PIPES = 100
_QUOTED = rb"""'[^']*+'?|"(?:[^"\\]++|\\.?)*+"?"""
_UNIT = rb"(?>%b|(?<!\S)#[^\n]*|\\.|.)" % _QUOTED
_PIECE = re.compile(rb"%b{1,2000}(?:\n|\Z)|%b{1,2000}" % (_UNIT, _UNIT), re.DOTALL)
_ONE_UNIT = re.compile(_UNIT, re.DOTALL)

_HEREDOC_OPERATOR = re.compile(rb"(?<!<)<<(?!<)")
_HEREDOC = re.compile(
    _HEREDOC_OPERATOR.pattern
    + rb"""-?[ \t]*(?:'([^'\n]+)'|"([^"\n]+)"|\\?([\w.-]+))(?![^\s;&|<>)`])"""
)
_LINE_BREAK = re.compile(rb"(?<!\\)(?<!\\\r)\n")
_SUBSTITUTION_START = re.compile(rb"[$<>]\(|`")

_SEPARATORS = frozenset({"|", "|&", ";", ";;", ";&", ";;&", "&", "&&", "||", "(", ")"})
_SUBSTITUTIONS = frozenset({"command_substitution", "process_substitution"})
_SUBSTITUTION_OPENERS = frozenset({"$(", "<(", ">(", "`"})
_WORDS = _SUBSTITUTIONS | {"string", "expansion", "arithmetic_expansion", "array"}


class SimpleCommand(Struct):
    """The words between two separators, each as its start and end in the script's source."""

    spans: list[tuple[int, int]]
    is_piped: bool  # A pipe feeds this command.


class Script(Struct):
    source: bytes  # The bodies of here-documents have been taken out.
    commands: list[SimpleCommand] = field(default_factory=list)
    substitutions: list[bytes] = field(default_factory=list)  # These have yet to be split.


def split_script(source: bytes, *, is_nested: bool) -> Script:
    """Find the commands and the outermost substitutions of a script, however malformed it is."""
    source, unclosed_offsets = _without_heredoc_bodies(source)
    # A nested here-document only looks unclosed, since the outer script has dropped its end.
    if unclosed_offsets and not is_nested:
        source = _without_unclosed_body(source, unclosed_offsets)
    script = Script(source)
    spans: list[tuple[int, int]] = []
    is_piped = False
    previous_end = 0
    for kind, start, end in _tokens(script):
        is_separator = kind in _SEPARATORS
        if spans and (is_separator or _LINE_BREAK.search(source, previous_end, start)):
            script.commands.append(SimpleCommand(spans, is_piped))
            spans, is_piped = [], False
        if is_separator:
            is_piped = is_piped or source[start:end] in (b"|", b"|&")
        elif spans and start <= previous_end:
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
        previous_end = end
    if spans:
        script.commands.append(SimpleCommand(spans, is_piped))
    return script


def _tokens(script: Script) -> Iterator[tuple[str, int, int]]:
    """Yield each token's kind, start and end, and add the substitutions met to the script."""
    source = script.source
    covered = 0
    for offset, piece in _pieces(source):
        for node in _token_nodes(_parse(piece)):
            kind, start, end = node.type, offset + node.start_byte, offset + node.end_byte
            if kind in _SUBSTITUTION_OPENERS and start < end:
                # A substitution that is never closed takes in the rest of the script.
                script.substitutions.append(source[end:])
                yield "word", start, len(source)
                return
            if node.child_count and _SUBSTITUTION_START.search(source, start, end):
                for inner_start, inner_end in _substitution_spans(node):
                    script.substitutions.append(source[offset + inner_start : offset + inner_end])
            # The grammar counts a line break as part of a next word that starts with a backslash.
            while start < end and source[start] in b" \t\r\n":
                start += 1
            if start == end or end <= covered or kind == "comment":
                continue
            if start >= covered and source[start] in b"'\"" and not node.child_count:
                quoted = _ONE_UNIT.match(source, start)
                end = max(end, quoted.end()) if quoted else end
            covered = end
            yield kind, start, end


def _token_nodes(root: "Node") -> Iterator["Node"]:
    """Yield the leaves in order, but a whole node where no separator inside it ends a command."""
    pending = root.children[::-1]
    while pending:
        node = pending.pop()
        kind = node.type
        if not node.child_count or kind in _WORDS:
            yield node
            continue
        children = node.children
        if children[0].type in ("[[", "((") and kind != "ERROR":
            yield node
            continue
        if kind in ("function_definition", "c_style_for_statement"):
            children = node.children_by_field_name("body")
        elif kind == "case_item":
            kinds = [child.type for child in children]
            children = children[kinds.index(")") :] if ")" in kinds else children
        pending.extend(reversed(children))


def _substitution_spans(word: "Node") -> Iterator[tuple[int, int]]:
    """Yield the start and end of the script in each of a word's outermost substitutions."""
    pending = [word]
    while pending:
        node = pending.pop()
        children = node.children
        if node.type not in _SUBSTITUTIONS:
            pending.extend(reversed(children))
            continue
        start, end = children[0].end_byte, children[-1].start_byte
        if children[0].type == "`":
            # The grammar reads `a` `b` as one substitution, with the middle pair as a token.
            for pair in _leaves(node, "``"):
                yield start, pair.start_byte
                start = pair.end_byte
        yield start, end


def _leaves(root: "Node", kind: str) -> Iterator["Node"]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type == kind:
            yield node
        pending.extend(reversed(node.children))


def _pieces(source: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield each piece that the parser is to read, after its offset in the source."""
    if len(source) <= _PIECE_BYTES:
        yield 0, source
        return
    for piece in _PIECE.finditer(source):
        text = piece[0]
        yield piece.start(), _ONE_UNIT.sub(_blanked, text) if len(text) > _PIECE_BYTES else text


def _blanked(unit: re.Match[bytes]) -> bytes:
    text = unit[0]
    return text if len(text) <= _PIECE_BYTES else text[:1] + b"x" * (len(text) - 2) + text[-1:]


def _without_heredoc_bodies(source: bytes) -> tuple[bytes, list[int]]:
    """Drop each here-document's body and closing line, and list each `<<` that is never closed.

    The grammar cannot do this for us: it fails on a `;` or a second `<<` after the first `<<`.
    """
    if b"<<" not in source:
        return source, []
    lines = source.split(b"\n")
    # A closing line may go on to close a substitution, as in `EOF)"`.
    closers = [line.lstrip(b"\t").rstrip().partition(b")")[0] for line in lines]
    last_line_of = {closer: line_index for line_index, closer in enumerate(closers)}
    kept = bytearray()
    unclosed_offsets = []
    line_index = 0
    while line_index < len(lines):
        line, line_offset = lines[line_index], len(kept)
        kept += line + b"\n"
        for heredoc in _HEREDOC.finditer(line):
            delimiter = heredoc[1] or heredoc[2] or heredoc[3]
            if last_line_of.get(delimiter, -1) <= line_index:
                unclosed_offsets.append(line_offset + heredoc.start())
                continue
            line_index = closers.index(delimiter, line_index + 1)
            if b")" in lines[line_index]:
                kept += lines[line_index].partition(delimiter)[2] + b"\n"
        line_index += 1
    return bytes(kept[:-1]), unclosed_offsets


def _without_unclosed_body(source: bytes, offsets: list[int]) -> bytes:
    """End the source with the line of the first `<<` that is neither quoted text nor a shift."""
    _, first_piece = next(_pieces(source))
    root = _parse(first_piece)
    for offset in offsets:
        node = root.descendant_for_byte_range(offset, offset + 1)
        if node and node.type == "<" and node.parent and node.parent.type != "binary_expression":
            return source[:offset] + source[offset:].partition(b"\n")[0]
    return source


def _parse(source: bytes) -> "Node":
    from tree_sitter import Parser

    # With its body gone, a here-document must look like a plain redirection of the same length.
    source = _HEREDOC_OPERATOR.sub(b"< ", source)
    if source.count(b"|") > _MOST_PIPES:
        # A long pipeline costs the parser gigabytes, while a list with the same tokens does not.
        source = source.replace(b"|", b"&")
    # A parser is cheap to make, and must not be shared between threads.
    return Parser(_bash()).parse(source).root_node


@cache
def _bash() -> "Language":
    import tree_sitter_bash
    from tree_sitter import Language

    return Language(tree_sitter_bash.language())
