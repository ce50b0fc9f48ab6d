"""The session: staging, writing, undoing, and following the files."""

from alias_tui.model.turn import Turn
from tests.tui.driver import running


async def test_smoke(sample):
    async with running(sample) as app:
        way = next(iter(app.project.workspace.ways))
        before = app.alias(way)
        app.session.stage(app.project.toggle_word(way, 1))
        await app.settle()
        print(app.screen)
        assert "1 unsaved" in app.screen
        assert await app.session.apply(app.project.save())
        assert await app.session.apply(app.project.label(way, [Turn("hello there")], 1))
        await app.press("u", "u", "u")
        print(app.screen)
        assert app.alias(way) == before
        assert not app.project.draft
