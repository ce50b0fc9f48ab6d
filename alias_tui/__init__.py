"""Tighten the aliases of agent-ways, and see at once what fires.

The source uses these terms throughout. docs/scoring.md has the rest.

- A *way* is a guidance file. The *engine* is the hook that injects it into an assistant's context.
- A way's *alias* is its `description` and its `vocabulary`, which a model embeds as one text.
- A *turn* is a prompt or a shell command. A way *fires* on a turn that scores over the *bar*.
- A *probe* is a turn with a label for one way: an *intent* must fire it, and a *negative* must not.
- The bar comes from a *fit* of the calibration probes. All other probes are *evidence*.
- The *panel* is a file of prompts in buckets, which says how many ways each should fire.
- *Bleed* is a fire on a probe or panel prompt that should not happen. A *stray* is bleed on an
  intent of another way, unless the two are *kin*, which means that one is the other's ancestor.
- A *review* is an author's judgement of a real turn, and a *misfire* is a fire that it rejects.
- The *draft* holds the edits that are not saved yet.
"""

__version__ = "2.0.0"
