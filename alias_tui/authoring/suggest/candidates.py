"""The edits that an author might commit, each with the gain that it must bring."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from alias_tui.authoring.alias_edit import bare
from alias_tui.authoring.suggest.grammar import Phrase, phrases_of
from alias_tui.authoring.suggest.parts import description_parts, vocabulary_parts
from alias_tui.authoring.suggest.search_input import Embed, SearchInput
from alias_tui.authoring.suggest.steps import Step, is_refused
from alias_tui.authoring.suggest.stop_words import STOP_WORDS
from alias_tui.authoring.suggest.terms import stems
from alias_tui.embedding.encoder import Floats


@dataclass(frozen=True)
class Doubt:
    """How much an edit would give an author pause, as what it must bring to be worth that."""

    price: float  # In the objective's unit, the cosine.
    fixes: int = 0  # Prompts that it must fix, beyond those that it costs.


NO_DOUBT = Doubt(0.0005)
_GAIN_MUCH = Doubt(0.004)
_FIX_ONE = Doubt(0.0005, fixes=1)
_FIX_TWO = Doubt(0.004, fixes=2)
_FIX_SEVERAL = Doubt(0.004, fixes=4)

# These keep the texts that are encoded before the first suggestion under 200.
_MOST_PHRASES = 60
_MOST_PHRASES_KEPT = 30
_MOST_NEW_WORDS = 26
_MOST_PARTS = 28

# Cosines to the author's own text: of a phrase at all, of a plain one, and of each new word in it.
_RELEVANT = 0.23
_CLEARLY_RELEVANT = 0.30
_RELEVANT_WORD = 0.20
# How much nearer a text is to this way than to any rival: of a plain phrase, of one that is in
# doubt, and of a word that may go.
_LEAD = 0.02
_CLEAR_LEAD = 0.08
_RIVALS_LEAD = -0.05
# The shares of the other ways that use a word which is common, and one which is filler.
_COMMON = 0.035
_FILLER = 0.1
_MOST_USES = 5  # A word that the way uses more often is part of its subject.


@dataclass(frozen=True, eq=False)
class Candidate:
    step: Step
    source: str | None
    doubt: Doubt
    vector: Floats  # Of the step's text alone.


def candidates(given: SearchInput, embed: Embed) -> list[Candidate]:
    return [*_additions(given, embed), *_removals(given, embed)]


def new_phrases(given: SearchInput, texts: Iterable[str]) -> dict[Phrase, str]:
    """Those that the vocabulary lacks and that name something, each with its first source."""
    vocabulary, found = f" {given.alias.vocabulary.lower()} ", dict[str, tuple[Phrase, str]]()
    for text in texts:
        for phrase in phrases_of(text):
            if (
                phrase.text in text.lower()
                and f" {phrase.text} " not in vocabulary
                and STOP_WORDS.isdisjoint(phrase.naming_words)
                and not is_refused(Step("add", phrase.text), given.refusals)
            ):
                found.setdefault(phrase.text, (phrase, text))
    return dict(found.values())


def _additions(given: SearchInput, embed: Embed) -> Iterator[Candidate]:
    sources = _likeliest_phrases(given)
    if not sources:
        return
    phrases, vectors = list(sources), embed([phrase.text for phrase in sources])
    relevance, leads = vectors @ given.own_text, given.leads(vectors)
    rows = np.flatnonzero((relevance >= _RELEVANT) & (leads > _RIVALS_LEAD)).tolist()
    rows = sorted(rows, key=lambda row: -leads[row])[:_MOST_PHRASES_KEPT]
    new = (word for row in rows for word in _new_words(given, phrases[row]))
    words = list(dict.fromkeys(new))[:_MOST_NEW_WORDS]
    nearness = zip(words, embed(words) @ given.own_text if words else (), strict=True)
    terms = {word for word, cosine in nearness if cosine >= _RELEVANT_WORD}
    for row in rows:
        phrase, source = phrases[row], sources[phrases[row]]
        is_relevant = relevance[row] >= _CLEARLY_RELEVANT and leads[row] >= _LEAD
        if " " in phrase.text and not given.is_new(phrase.text):
            doubt = NO_DOUBT  # The author's own words, as users put them together.
        elif is_relevant and terms.issuperset(_new_words(given, phrase)):
            doubt = _doubt_of_terms(given, phrase, source)
        elif source in given.intents and leads[row] >= _CLEAR_LEAD and _is_short(phrase):
            # Such as "hexagonal architecture", where a known word vouches for the other.
            is_vouched_for = _new_words(given, phrase) != phrase.naming_words
            doubt = _GAIN_MUCH if is_vouched_for else _FIX_SEVERAL
        else:
            continue
        yield Candidate(Step("add", phrase.text), source, doubt, vectors[row])


def _doubt_of_terms(given: SearchInput, phrase: Phrase, source: str) -> Doubt:
    """Of a phrase whose new words are all of the way's field."""
    new = _new_words(given, phrase)
    if " " not in phrase.text:
        return _FIX_ONE if new and _share(given, phrase.text) >= _COMMON else _GAIN_MUCH
    # A word that the way uses once may be an accident of one sentence.
    if all(_uses(given, word) > 1 for word in new):
        return NO_DOUBT
    if not _is_short(phrase):
        return _FIX_SEVERAL
    return NO_DOUBT if source in given.intents else _GAIN_MUCH


def _new_words(given: SearchInput, phrase: Phrase) -> list[str]:
    return [word for word in phrase.naming_words if given.is_new(word)]


def removable(given: SearchInput) -> list[Step]:
    alias = given.alias
    texts = (alias.description, *given.intents, *given.sentences)
    steps = [Step("remove", part, "description") for part in description_parts(alias.description)]
    steps += [Step("remove", part) for part in vocabulary_parts(alias.vocabulary, texts)]
    return [step for step in steps if not is_refused(step, given.refusals)]


def _removals(given: SearchInput, embed: Embed) -> Iterator[Candidate]:
    name = set(stems(given.way.rpartition("/")[2]))
    steps = [step for step in removable(given) if name.isdisjoint(stems(step.text))]
    steps = sorted(steps, key=lambda step: _uses(given, step.text))[:_MOST_PARTS]
    if not steps:
        return
    vectors = embed([step.text for step in steps])
    is_rivals = given.leads(vectors) < _RIVALS_LEAD
    to_bleed = (vectors @ given.bleeding.T).max(axis=1, initial=-1)
    is_suspect = vectors @ given.topic - to_bleed < _RIVALS_LEAD
    for row, step in enumerate(steps):
        doubt = _doubt_of_removing(given, step) if is_rivals[row] else None
        if doubt or is_suspect[row]:
            yield Candidate(step, None, doubt or _FIX_SEVERAL, vectors[row])


def _doubt_of_removing(given: SearchInput, step: Step) -> Doubt | None:
    keys, uses = set(stems(step.text)), _uses(given, step.text)
    if sum(not keys.isdisjoint(stems(text)) for text in given.intents) > 1:
        return None
    is_phrase = " " in step.text
    if step.field == "description":
        if is_phrase and keys <= set(stems(given.alias.vocabulary)):  # The author said it twice.
            return None
        return _FIX_TWO if is_phrase and uses <= _MOST_USES else _FIX_SEVERAL
    share = _share(given, step.text)
    # A rare word, such as a tool's name, catches prompts that a few intents may not show.
    if uses > _MOST_USES or (uses and share < _COMMON):
        return None
    if is_phrase or not keys.isdisjoint(stems(given.alias.description)):
        return _FIX_SEVERAL
    if not keys:  # A stop word. Yet "hit" is a term where caches are the subject.
        said = " ".join((given.alias.description, *given.intents, *given.sentences))
        return _FIX_TWO if bare(step.text) in map(bare, said.split()) else NO_DOUBT
    if share >= _FILLER:
        return NO_DOUBT if uses <= 1 else _FIX_TWO
    return _FIX_ONE if share >= _COMMON and not uses else _FIX_SEVERAL


def _likeliest_phrases(given: SearchInput) -> dict[Phrase, str]:
    """Ranked without the encoder: first those that users typed, and that hold the alias's words."""
    typed = new_phrases(given, (*given.intents, given.alias.description))
    # A command in the body is guidance for the assistant, and nothing that a user would ask.
    written, seen = new_phrases(given, given.sentences), {phrase.text for phrase in typed}
    sources = typed | {p: its for p, its in written.items() if not (p.is_command or p.text in seen)}

    def promise(phrase: Phrase) -> float:
        words = phrase.naming_words
        known = sum(not given.is_new(word) for word in words) / len(words)
        return (phrase in typed) + 2 * known + min(_uses(given, phrase.text), _MOST_USES) / 10

    # By itself, a word that the vocabulary has in another form says nothing new.
    listed = set(stems(given.alias.vocabulary))
    useful = (p for p in sources if " " in p.text or not listed.issuperset(stems(p.text)))
    return {p: sources[p] for p in sorted(useful, key=promise, reverse=True)[:_MOST_PHRASES]}


def _is_short(phrase: Phrase) -> bool:
    """In a longer one, an unrelated word is a detail of one prompt and not part of a term."""
    return len(phrase.naming_words) <= 2 and "I" not in phrase.letters


def _uses(given: SearchInput, text: str) -> int:
    return max((given.uses[key] for key in stems(text)), default=0)


def _share(given: SearchInput, text: str) -> float:
    """Of the other ways that use its rarest word. All use a stop word."""
    return min((given.lexicon.share(key) for key in stems(text)), default=1)
