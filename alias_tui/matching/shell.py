"""The operative parts of a shell command, on which the engine tries a way's `commands:` regex."""

import re
from collections import deque
from collections.abc import Sequence
from functools import lru_cache

from alias_tui.matching.shell_syntax import split_script

# Each level of nesting is parsed again. Beyond this many bytes in all, deeper levels are not read.
_NESTED_BYTES = 500_000


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_OPERATIVE = _names(
    "cd pushd popd export set unset source . local declare alias trap shift echo printf true false"
    " : sleep wait read exit return test [ [[ umask shopt eval type hash ulimit mkdir"
)
_FILTERS = _names(
    "head tail cut sort uniq wc jq yq grep egrep fgrep rg awk gawk tr column nl fold paste rev fmt"
    " less more cat comm base64 od xxd md5sum sha256sum sha1sum tac expand strings bat ugrep cmp"
    " diff zcat gzip gunzip iconv numfmt shuf split sponge"
)
# Each wrapper is listed with those of its options that take the next word as their value.
_WRAPPERS = {
    "sudo": _names(
        "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --close-from --chdir"
        " --chroot --command-timeout --other-user --role --type"
    ),
    "doas": _names("-u -a -C"),
    "env": _names("-u -C -P --unset --chdir"),
    "nice": _names("-n --adjustment"),
    "time": _names("-f -o --format --output"),
    "command": _names(""),
    "builtin": _names(""),
    "exec": _names("-a"),
    "nohup": _names(""),
    "xargs": _names(
        "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars"
    ),
    "stdbuf": _names("-i -o -e --input --output --error"),
    "ionice": _names("-c -n --class --classdata"),
    "unbuffer": _names(""),
    "timeout": _names("-k -s --kill-after --signal"),
}
_RESERVED_WORDS = _names("if then elif else fi while until do done esac { } !")
_HEADER_WORDS = _names("for select case function")

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(\[[^\]]*\])?\+?=")
_REDIRECTION = re.compile(r"(\d*|&)(<<-|[<>]+[&|]?)(?!\()")
_SYSTEM_FOLDER = re.compile(r"/(\S*/)?s?bin/")
_IN_PLACE_OPTION = re.compile(r"-[nrsuzE]*i|--in-place")
_QUOTING = re.compile(r"""\$?'([^']*)'?|"((?:[^"\\]++|\\.)*+)"?|\\(.)""", re.DOTALL)


@lru_cache(maxsize=65_536)
def operative_texts(command: str) -> tuple[str, ...]:
    """Give each operative part's text, and that text again from its program word.

    No text is given twice, and a part comes before those that are nested in it.
    """
    texts: dict[str, None] = {}
    pending = deque([command.encode(errors="replace")])
    bytes_left = len(pending[0]) + _NESTED_BYTES
    is_nested = False
    while pending and len(pending[0]) <= bytes_left:
        bytes_left -= len(pending[0])
        script = split_script(pending.popleft(), is_nested=is_nested)
        is_nested = True
        pending.extend(script.substitutions)
        for part in script.commands:
            words = [script.source[start:end].decode(errors="replace") for start, end in part.spans]
            first_index = _first_word_index(words)
            program_index = _program_index(words, first_index)
            if program_index is None:
                continue
            program = _program_name(words[program_index])
            arguments = words[program_index + 1 :]
            nested_script = _script_argument(program, arguments)
            if nested_script:
                pending.append(nested_script.encode())
            if _is_operative(program, arguments, part.is_piped):
                for word_index in (first_index, program_index):
                    text = script.source[part.spans[word_index][0] : part.spans[-1][1]]
                    texts[text.decode(errors="replace")] = None
    return tuple(texts)


def _first_word_index(words: Sequence[str]) -> int:
    """Find the first word that is not syntax, such as `then`, or the end if all of them are."""
    for word_index, word in enumerate(words):
        if word in _HEADER_WORDS:
            break
        if word not in _RESERVED_WORDS:
            return word_index
    return len(words)


def _program_index(words: Sequence[str], word_index: int) -> int | None:
    """Find the program word, which is the last wrapper itself if that wraps nothing."""
    wrapper_index = None
    wrapper = ""
    while word_index < len(words):
        word = words[word_index]
        if redirection := _REDIRECTION.match(word):
            takes_value = redirection.end() == len(word)
        elif _ASSIGNMENT.match(word) or (wrapper == "time" and word in _RESERVED_WORDS):
            takes_value = False
        elif wrapper and word.startswith("-"):
            takes_value = _takes_value(word, _WRAPPERS[wrapper])
        elif wrapper == "timeout":
            wrapper, takes_value = "", False  # This word is the duration.
        elif _program_name(word) in _WRAPPERS:
            wrapper, wrapper_index, takes_value = _program_name(word), word_index, False
        else:
            return word_index
        word_index += 2 if takes_value else 1
    return wrapper_index


def _takes_value(option: str, value_options: frozenset[str]) -> bool:
    """Say whether an option's value is the next word, as it is for `-Eu` but not for `-uroot`."""
    if option.startswith("--"):
        return option in value_options
    for letter_index in range(1, len(option)):
        if f"-{option[letter_index]}" in value_options:
            return letter_index == len(option) - 1
    return False


def _program_name(word: str) -> str:
    """Give `grep` for `/usr/bin/grep`, while a project's `./test` stays apart from `test`."""
    if word.isalnum():
        return word
    if word.startswith(("[[", "((")):
        return "[["  # The splitter keeps a whole condition as one word.
    name = _unquoted(re.split("[<>]", word, maxsplit=1)[0])
    folder = _SYSTEM_FOLDER.match(name)
    return name[folder.end() :] if folder else name


def _is_operative(program: str, arguments: Sequence[str], is_piped: bool) -> bool:
    if program == "sed" and is_piped:
        return any(_IN_PLACE_OPTION.match(argument) for argument in arguments)
    return program not in _NEVER_OPERATIVE and not (is_piped and program in _FILTERS)


def _script_argument(program: str, arguments: Sequence[str]) -> str:
    """Give the script that is passed to `eval`, `sh -c` or `bash -c`, or "" if there is none."""
    if program == "eval":
        return " ".join(map(_unquoted, arguments))
    if program not in ("sh", "bash"):
        return ""
    has_script = False
    remaining = iter(arguments)
    for argument in remaining:
        if not argument.startswith(("-", "+")):
            return _unquoted(argument) if has_script else ""
        if not argument.startswith("--"):
            has_script = has_script or "c" in argument
            if "o" in argument.lower():
                next(remaining, None)  # This is the name of a shell option, such as pipefail.
    return ""


def _unquoted(word: str) -> str:
    """Remove a word's quotes as the shell does, but unlike shlex accept one that is left open."""

    def content(quoting: re.Match[str]) -> str:
        single_quoted, double_quoted, escaped = quoting.groups()
        if double_quoted:
            return re.sub(r'\\([$`"\\])', r"\1", double_quoted)
        return single_quoted or escaped or ""

    return _QUOTING.sub(content, word)
