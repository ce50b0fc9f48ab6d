"""Everything that the tests take from the private parts of Textual and asyncio is in this file."""

import asyncio

from textual.css.stylesheet import Stylesheet

_parse_rules = Stylesheet._parse_rules
_rules_by_source = {}


def share_parsed_styles(monkeypatch):
    """Parse each piece of CSS once for a process. Textual keeps the result only for one app."""

    def parse_once(stylesheet, css, **options):
        key = (css, *options.items(), *stylesheet._variables.values())
        if key not in _rules_by_source:
            _rules_by_source[key] = _parse_rules(stylesheet, css, **options)
        return _rules_by_source[key]

    monkeypatch.setattr(Stylesheet, "_parse_rules", parse_once)


def skip_unread_frames(monkeypatch):
    """Paint a screen only when a test reads it. Textual paints each frame, even unseen."""

    def forget_frame(screen):
        screen._dirty_widgets.clear()
        screen._compositor._dirty_regions.clear()

    monkeypatch.setattr("textual.screen.Screen._compositor_refresh", forget_frame)


def painted_lines(app):
    """Paint the screen and give its text, for which Textual has no public way."""
    update = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
    return ["".join(strip.text for strip in line) for line in update.strips]


def start_next_frame(app):
    """Lay out the screens now, as `Pilot.pause` does, and not when their timers next tick."""
    for screen in app.screen_stack:
        # A screen behind a dialog asks for another frame after each one, and would never rest.
        if screen is app.screen or screen._layout_required:
            screen._on_timer_update()


def has_ready_tasks():
    """Say whether any other task can run now, as a widget's can while it has messages.

    `Pilot.pause` sends a message to every widget to find that out, which costs more than a key.
    """
    return bool(asyncio.get_running_loop()._ready)


def awaited_functions(worker):
    """Give the names of the coroutines that a worker is waiting in, the outermost first."""
    awaited = worker._task.get_coro()
    while hasattr(awaited, "cr_code"):
        yield awaited.cr_code.co_name
        awaited = awaited.cr_await
