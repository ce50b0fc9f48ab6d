"""`alias-tui list` lists the ways and their problems. It needs no model."""

from argparse import Namespace

from alias_tui.cli.arguments import options_of
from alias_tui.cli.output import (
    Json,
    note_all,
    note_sources,
    print_heading,
    print_json,
    print_table,
    problem_json,
    say,
)
from alias_tui.model.layout import Layout
from alias_tui.model.problem import without_repeats
from alias_tui.project.reading import Listing, list_ways, read_workspace


def run_list(arguments: Namespace) -> int:
    workspace, recovery_notes = read_workspace(options_of(arguments))
    listing = list_ways(workspace, arguments.matcher)
    note_all(recovery_notes)
    note_sources(arguments, listing.sources)
    if arguments.brief:
        print_json(arguments, _brief_json(workspace.layout, listing))
    elif arguments.json:
        print_json(arguments, _full_json(listing))
    else:
        _print_listing(workspace.layout, listing)
    return 0


def _full_json(listing: Listing) -> Json:
    return {
        "ways": [
            {
                "id": way.id,
                **vars(way.alias),
                "path": str(way.path),
                "ineligible": listing.ineligible.get(way.id),
            }
            for way in listing.ways
        ],
        "problems": list(map(problem_json, listing.problems)),
        "unscored": list(map(problem_json, listing.unscored)),
        "files": dict(listing.sources),
    }


def _brief_json(layout: Layout, listing: Listing) -> Json:
    return {
        "ways": [way.id for way in listing.ways],
        "ineligible": [way.id for way in listing.ways if way.id in listing.ineligible],
        "unscored": [problem.way for problem in listing.unscored],
        "problems": [
            {**problem_json(problem), "path": layout.short(problem.path)}
            for problem in without_repeats(listing.problems)
        ],
    }


def _print_listing(layout: Layout, listing: Listing) -> None:
    print_table(("way", "vocabulary"), ((way.id, way.alias.vocabulary) for way in listing.ways))
    ineligible = [way.id for way in listing.ways if way.id in listing.ineligible]
    if ineligible:
        print_heading("These ways never fire here")
        print_table(("", ""), ((way, listing.ineligible[way]) for way in ineligible))
    if listing.unscored:
        print_heading("These ways have no alias that is scored")
        for problem in listing.unscored:
            say(layout.describe(problem))
    if listing.problems:
        print_heading("Problems")
        for problem in without_repeats(listing.problems):
            say(layout.describe(problem))
