"""Making the references in a way's body follow a way that moves."""

import posixpath
import re
from collections.abc import Container

from alias_tui.model.edits import MoveWay

# A "See Also" entry is the rest of an id and its domain, as in `delivery/commits(softwaredev)`.
_SEE_ALSO_ENTRY = re.compile(r"(?<![\w./-])(?P<rest>[\w./-]++)\((?P<domain>[\w.-]++)\)")
_RELATIVE_LINK = re.compile(
    r"(?P<opening>\]\(<?|^ {0,3}\[[^]\n]++\]: +)(?P<path>[\w.][\w./-]*+)(?!:)", re.M
)
# A whole id counts only where prose would not put it: in code, as a link, or starting a list item.
_WHOLE_ID = re.compile(
    r"(?P<opening>`|\[|\]\(|^[ \t]*+[-*] +\**)(?P<path>[\w.-]++/[\w./-]++)", re.M
)
_PATH = re.compile(r"(?<![\w./~$:-])[\w./~$:-]++")


def with_references_moved(body: str, way_id: str, move: MoveWay, known_ids: Container[str]) -> str:
    """Rewrite the references to moved ways in the body of the way that had `way_id`.

    `known_ids` are the ids of the ways and their folders after the move.
    """
    if move.renamed(way_id) == way_id and move.old.rpartition("/")[2] not in body:
        return body

    def moved_id(old_id: str) -> str | None:
        new_id = move.renamed(old_id)
        return new_id if new_id != old_id and new_id in known_ids else None

    def see_also_entry(entry: re.Match[str]) -> str:
        rest, domain = entry["rest"], entry["domain"]
        repeats_domain = rest.partition("/")[0] == domain
        new_id = moved_id(f"{domain}/{rest}") or (repeats_domain and moved_id(rest))
        if not new_id:
            return entry[0]
        new_domain, _, new_rest = new_id.partition("/")
        is_whole_id = "/" in rest and new_id == move.renamed(rest)
        return f"{new_id if is_whole_id or not new_rest else new_rest}({new_domain})"

    def relative_link(link: re.Match[str]) -> str:
        return link["opening"] + _relative_path_after(link["path"], way_id, move)

    def whole_id(mention: re.Match[str]) -> str:
        path = mention["path"].rstrip("./")
        names_way = moved_id(path) or ("." in path and moved_id(posixpath.dirname(path)))
        is_see_also_entry = mention.string.startswith("(", mention.end())
        # A way also names the others of its own domain without that domain.
        domain = way_id.partition("/")[0] + "/"
        neighbour = None if names_way or path in known_ids else moved_id(domain + path)
        if is_see_also_entry or not (names_way or neighbour):
            return mention[0]
        new_path = neighbour.removeprefix(domain) if neighbour else move.renamed(path)
        return mention["opening"] + new_path + mention["path"][len(path) :]

    def path_through_ways(path: re.Match[str]) -> str:
        if "://" in path[0]:  # A URL names someone else's copy of the ways.
            return path[0]
        old_folder = rf"(?<![\w.-])ways/{re.escape(move.old)}(?![\w-]|\.\w)"
        return re.sub(old_folder, lambda _: f"ways/{move.new}", path[0], count=1)

    body = _SEE_ALSO_ENTRY.sub(see_also_entry, body)
    body = _RELATIVE_LINK.sub(relative_link, body)
    body = _WHOLE_ID.sub(whole_id, body)
    return _PATH.sub(path_through_ways, body)


def _relative_path_after(path: str, way_id: str, move: MoveWay) -> str:
    """Give a path from a way's folder that still leads to the same file after the move."""
    new_id = move.renamed(way_id)
    destination = move.renamed(posixpath.normpath(f"{way_id}/{path}"))
    if posixpath.normpath(f"{new_id}/{path}") == destination:
        return path
    # `relpath` needs somewhere to climb to, for a path that leaves the ways folder.
    headroom = "/:" * (path.count("..") + 1)
    new_path = posixpath.relpath(f"{headroom}/{destination}", f"{headroom}/{new_id}")
    return new_path + ("/" if path.endswith("/") else "")
