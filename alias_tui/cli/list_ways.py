"""`alias-tui list` lists the ways and their problems. It needs no model."""

from argparse import Namespace

from alias_tui.cli.json_forms import problem_json
from alias_tui.cli.opening import read_project
from alias_tui.cli.output import Json, print_heading, print_json, print_table, say
from alias_tui.model.problem import without_repeats
from alias_tui.project import Project
from alias_tui.project.looking import Listing


def run(arguments: Namespace) -> int:
    project = read_project(arguments)
    listing = project.listing()
    if arguments.json:
        print_json(arguments, (_brief_json if arguments.brief else _full_json)(project, listing))
    else:
        _print_listing(project, listing)
    return 0


def _full_json(project: Project, listing: Listing) -> Json:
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
        "files": dict(project.sources),
    }


def _brief_json(project: Project, listing: Listing) -> Json:
    return {
        "ways": [way.id for way in listing.ways],
        "ineligible": [way.id for way in listing.ways if way.id in listing.ineligible],
        "unscored": [problem.way for problem in listing.unscored],
        "problems": [
            {**problem_json(problem), "path": project.layout.short(problem.path)}
            for problem in without_repeats(listing.problems)
        ],
    }


def _print_listing(project: Project, listing: Listing) -> None:
    print_table(("way", "vocabulary"), ((way.id, way.alias.vocabulary) for way in listing.ways))
    ineligible = [way.id for way in listing.ways if way.id in listing.ineligible]
    if ineligible:
        print_heading("These ways never fire here")
        print_table(("", ""), ((way, listing.ineligible[way]) for way in ineligible))
    if listing.unscored:
        print_heading("These ways have no alias that is scored")
        for problem in listing.unscored:
            say(project.layout.describe(problem))
    if listing.problems:
        print_heading("Problems")
        for problem in without_repeats(listing.problems):
            say(project.layout.describe(problem))
