"""The entry points that the tabs' keys call. Each may refuse by raising UserError."""

from alias_tui.errors import UserError
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from alias_tui.text import shortened
from alias_tui.tui.forms import LinesDialog
from alias_tui.tui.session import Session
from alias_tui.tui.tuning.candidates_screen import CandidatesScreen
from alias_tui.tui.tuning.job import FixingJob, TuningJob
from alias_tui.tui.tuning.queue_screen import QueueScreen
from alias_tui.tui.workers import work

_TITLE_CHARACTERS = 50
_NOTHING_TO_LEARN_FROM = (
    "There are no reviews or probes to learn from. Review some real turns in Replay, or add "
    "intents in Ways."
)
_CANDIDATES_HINT = (
    "Write one candidate a line, as description | vocabulary; an empty side stays as it is. "
    "Lines of JSON, or the path of a file of them, will do too."
)


def tune_all(session: Session) -> None:
    _tune(session, TuningJob("Suggestions for all ways", list(session.project.workspace.ways)))


def tune_way(session: Session, way: str) -> None:
    _tune(session, TuningJob("Suggestions", [session.project.workspace.way(way).id]))


def fix_turn(session: Session, way: str, turn: Turn) -> None:
    """Look for an edit that stops a turn if it fires a way, and otherwise makes it fire."""
    ways = [session.scored_project().workspace.way(way).id]
    title = f'Fix "{shortened(turn.headline, _TITLE_CHARACTERS)}"'
    job = FixingJob(title, ways, turn, is_private=turn in session.replayed)
    session.app.push_screen(QueueScreen(session, job))


@work()
async def compare_candidates(session: Session, way: str) -> None:
    project = session.scored_project()
    alias = project.edit_of(way).alias
    typed = f"{alias.description} | {alias.vocabulary}\n"

    def read(text: str) -> tuple[str, dict[int, Alias]]:
        return text, project.typed_candidates(way, text)

    title = f"Compare candidates for {way}"
    while answer := await session.ask(LinesDialog(title, _CANDIDATES_HINT, typed, read)):
        typed, candidates = answer
        if not await session.ask(CandidatesScreen(session, way, candidates)):
            return


def _tune(session: Session, job: TuningJob) -> None:
    if not session.scored_project().can_tune:
        raise UserError(_NOTHING_TO_LEARN_FROM)
    session.app.push_screen(QueueScreen(session, job))
