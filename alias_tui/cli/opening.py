"""From a command's flags to a project, its scores and the turn that is asked about."""

from argparse import Namespace
from pathlib import Path

from alias_tui.cli.arguments import options_of
from alias_tui.cli.output import note, note_all, note_problems, note_sources, show_status
from alias_tui.errors import UserError
from alias_tui.evaluation.scores import Scores
from alias_tui.model.probe import ListedTurn
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.project.inputs import read_input, read_listed_turns
from alias_tui.project.state import EncoderHost

ENCODER_HOST = EncoderHost(show_status)


def open_project(arguments: Namespace, **permissions: bool) -> Project:
    """Open the workspace and warn of its problems. A file that cannot be read is an error."""
    project = Project.open(options_of(arguments), ENCODER_HOST, **permissions)
    note_all(project.recovery_notes)
    note_sources(arguments, project.sources)
    project.check_readable()
    note_problems(project.problems)
    return project


def print_score_notes(project: Project, scores: Scores | None = None) -> Scores:
    """Print the warnings about some scores, by default the project's, and give those scores."""
    scores = scores or project.scores
    note_all(project.score_notes(scores))
    return scores


def note_if_ineligible(scores: Scores, way: str) -> None:
    if way in scores.ineligible:
        note(f"note: {way} never fires here, and is not in the totals: {scores.ineligible[way]}.")


def listed_turns(path: Path) -> list[ListedTurn]:
    """Read a list of prompts, and warn of each line that cannot be used."""
    rows, problems = read_listed_turns(path)
    note_problems(problems)
    return rows


def text_or_stdin(text: str) -> str:
    return read_input(Path(text))[0] if text == "-" else text


def given_turn(arguments: Namespace, prompt: str | None) -> Turn:
    """Make the turn that a prompt and the flags --command, --reply and --description name."""
    texts = [text for text in (prompt, arguments.command) if isinstance(text, str)]
    if len(texts) != 1:
        raise UserError("Give either one prompt, or one shell command after --command.")
    text = text_or_stdin("-").rstrip("\r\n") if texts == ["-"] else texts[0]
    if arguments.command is not None:
        return Turn.checked(text, arguments.reply, "command", arguments.description)
    if arguments.description is not None:
        raise UserError("--description describes a shell command, so it goes with --command.")
    return Turn.checked(text, arguments.reply)
