"""Reading a whole workspace. A fault in one file becomes a problem, and the others still load."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from alias_tui.model.decision import Decision
from alias_tui.model.layout import Layout
from alias_tui.model.panel import Panel
from alias_tui.model.probe import GOLDEN_SUFFIX, is_table
from alias_tui.model.problem import Problem, fault_as_problem
from alias_tui.model.review import Review
from alias_tui.model.workspace import Workspace, check_size
from alias_tui.storage.engine.eligibility import ineligible_ways
from alias_tui.storage.engine.orphans import find_orphans, orphan_problems
from alias_tui.storage.engine.panel import parse_panel
from alias_tui.storage.engine.probes import (
    GOLDEN_NONE_NAME,
    ProbeRows,
    conflicts,
    parse_golden,
    parse_probes,
)
from alias_tui.storage.engine.settings import read_settings
from alias_tui.storage.engine.tables import parse_probe_table
from alias_tui.storage.engine.way_tree import SIDE_FILE_PREFIXES
from alias_tui.storage.engine.ways import (
    group_by_id,
    read_corpus,
    read_way_files,
    shared_id_problems,
)
from alias_tui.storage.files.reading import read_text_if_present
from alias_tui.storage.formats.decisions import parse_decisions
from alias_tui.storage.formats.reviews import review_files, reviews_by_line
from alias_tui.storage.locating import PROBES_NAME
from alias_tui.text import counted


def load_workspace(layout: Layout) -> Workspace:
    way_files = read_corpus(layout.corpus) if layout.corpus else read_way_files(_way_roots(layout))
    ways, unscored = group_by_id(way_files.files)
    problems = way_files.problems
    other_ids = ids_without_score(problems)
    rows = _read_probes(layout, way_files.golden_files)
    problems += rows.problems
    panel = Panel()
    with fault_as_problem(problems, "unreadable"):
        panel_text = read_text_if_present(layout.panel)
        if panel_text is not None:
            panel = parse_panel(panel_text, layout.panel)
    decisions: tuple[Decision, ...] = ()
    with fault_as_problem(problems, "unreadable"):
        decisions_text = read_text_if_present(layout.decisions) or ""
        decisions = parse_decisions(decisions_text, layout.decisions, rows.probes)
    reviews = _read_reviews(layout, {*ways, *other_ids}, problems)
    settings, settings_problems = read_settings(layout.user_settings, layout.settings)
    workspace = Workspace(
        layout=layout,
        ways=ways,
        unscored=unscored,
        ineligible=ineligible_ways((ways | unscored).values(), settings, layout.project),
        settings=settings,
        probes=tuple(probe for probe in rows.probes if probe.way in ways),
        orphans=find_orphans(rows.probes, ways, other_ids),
        silent=tuple(rows.silent),
        panel=panel,
        reviews=reviews,
        decisions=decisions,
        problems=(*problems, *settings_problems),
        folders=tuple(way_files.folders),
    )
    workspace = replace(workspace, problems=(*workspace.problems, *cross_file_problems(workspace)))
    check_size(len(workspace.ways), len(workspace.turns))
    return workspace


def describe_sources(workspace: Workspace) -> list[tuple[str, str]]:
    """Say which files were chosen, or where those that are missing would be made."""
    layout = workspace.layout

    def names(paths: Iterable[Path]) -> str:
        return ", ".join(map(layout.short, paths))

    roots = [layout.corpus] if layout.corpus else _way_roots(layout)
    sources = {"ways": f"{len(workspace.ways):,} in {names(roots)} ({layout.name})"}
    fitted_count = sum(probe.is_fitted for probe in workspace.probes)
    if fitted_count:
        sources["probes"] = f"{fitted_count:,} in {layout.short(layout.probes)}"
    elif is_table(layout.probes):
        sources["probes"] = f"none; {layout.short(layout.probes)} is a table, so it is evidence"
    else:
        sources["probes"] = f"none yet; labels for the fit go to {layout.short(layout.probes)}"
    files = dict.fromkeys(probe.path for probe in workspace.probes if not probe.is_fitted)
    where = names(files) if len(files) < 3 else counted(len(files), "file")
    evidence_count = len(workspace.probes) - fitted_count
    sources["evidence"] = f"{evidence_count:,} in {where}" if files else "none"
    panel = layout.short(layout.panel)
    sources["panel"] = panel if workspace.panel.buckets else f"none yet; it would be {panel}"
    if workspace.reviews:
        sources["reviews"] = _describe_reviews(workspace)
    settings = [path for path in (layout.user_settings, layout.settings) if path and path.exists()]
    if settings:
        sources["settings"] = names(settings)
    return list(sources.items())


def cross_file_problems(workspace: Workspace) -> list[Problem]:
    """List the problems that no file has by itself, which an edit of any file may change."""
    problems = list(conflicts(workspace.probes))
    if workspace.layout.corpus is None:
        problems += shared_id_problems(workspace.ways.values())
    other_ids = ids_without_score(workspace.problems)
    for orphans in workspace.orphans:
        problems += orphan_problems(orphans, other_ids)
    return problems


def ids_without_score(problems: Iterable[Problem]) -> set[str]:
    """Give the ids of the way files that are broken or have no alias."""
    kinds = ("broken", "unscored")
    return {problem.way for problem in problems if problem.way and problem.kind in kinds}


def reading_order(layout: Layout, path: Path) -> tuple[int, int, Path]:
    """Rank a file of probes. Where rows disagree the later one counts, so the fit comes last."""
    if is_table(path):
        return 0, 0, path
    if path == layout.probes:
        return 4, 0, path
    if path in layout.chosen_evidence:
        return 3, layout.chosen_evidence.index(path), path
    return 1 if path.name.endswith(GOLDEN_SUFFIX) else 2, 0, path


def _way_roots(layout: Layout) -> list[Path]:
    return [root for root in (*layout.ways, *layout.installed) if root.is_dir()]


def _read_probes(layout: Layout, golden_files: Mapping[Path, str]) -> ProbeRows:
    golden: dict[Path, str | None] = {root / GOLDEN_NONE_NAME: None for root in _way_roots(layout)}
    golden |= golden_files
    rows = ProbeRows()
    paths = {*golden, *_evidence_files(layout), layout.probes}
    for path in sorted(paths, key=lambda path: reading_order(layout, path)):
        with fault_as_problem(rows.problems, "unreadable"):
            text = read_text_if_present(path) or ""
            if is_table(path):
                rows.add(parse_probe_table(text, path))
            elif path in golden:
                rows.add(parse_golden(text, path, golden[path]))
            else:
                rows.add(parse_probes(text, path, is_calibration=path == layout.probes))
    return rows


def _evidence_files(layout: Layout) -> list[Path]:
    """List each file of evidence once, however many names it has."""
    paths = list(layout.chosen_evidence)
    if not paths:
        listing = _files_in(layout.probes_folder)
        paths += [path for path in listing if path.suffix == ".jsonl" and path.name != PROBES_NAME]
        paths += filter(is_table, listing)
    if layout.generated_probes:
        paths += filter(is_table, _files_in(layout.generated_probes))
    by_real_path = {path.resolve(): path for path in (*sorted(paths), layout.evidence_target)}
    return [path for real, path in by_real_path.items() if real != layout.probes.resolve()]


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if not path.name.startswith(SIDE_FILE_PREFIXES)]


def _read_reviews(
    layout: Layout, known_ids: Collection[str], problems: list[Problem]
) -> tuple[Review, ...]:
    reviews: list[Review] = []
    for path in review_files(layout):
        with fault_as_problem(problems, "unreadable"):
            text = read_text_if_present(path) or ""
            is_shared = layout.reviews_override is None and path == layout.shared_reviews
            by_line, file_problems = reviews_by_line(text, path, is_shared=is_shared)
            problems += file_problems
            for line, review in by_line.items():
                for way in (way for way in review.named_ways if way not in known_ids):
                    message = f'a review names the unknown way "{way}"; the review is kept'
                    problems.append(Problem(path, line, message))
            replaced = {review.turn for review in by_line.values()}
            reviews = [review for review in reviews if review.turn not in replaced]
            reviews += by_line.values()
    return tuple(reviews)


def _describe_reviews(workspace: Workspace) -> str:
    layout = workspace.layout
    if layout.reviews_override:
        return f"{len(workspace.reviews):,} in {layout.short(layout.reviews_override)}"
    shared_count = sum(review.is_shared for review in workspace.reviews)
    counts = {
        "private": len(workspace.reviews) - shared_count,
        f"in {layout.short(layout.shared_reviews)}": shared_count,
    }
    return ", ".join(f"{count:,} {where}" for where, count in counts.items() if count)
