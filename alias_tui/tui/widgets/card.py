"""The card of a candidate: all that is needed to answer 0 or 1."""

from alias_tui.curation.labelling import fit_with
from alias_tui.curation.mining import Candidate
from alias_tui.scoring.scores import Scores
from alias_tui.text import moved
from alias_tui.tui.figures import gauge
from alias_tui.tui.spans import Line, Span, fitted, wrapped

_ORIGINS = {
    "neighbour": "an intent of {}",
    "panel": "from {}",
    "real": "a real prompt, from {}",
    "own": "this way's own intent, from {}",
}


def card_lines(
    scores: Scores, card: Candidate, width: int, height: int, *, as_evidence: bool
) -> list[Line]:
    alias, curve = scores.aliases[card.way], scores.curve
    is_embedded = scores.vectors.has([card.prompt])
    cosine = scores.cosine(card.prompt, card.way) if is_embedded else card.cosine
    state = ("fires" if curve.fires(cosine) else "no fire") + ", close call" * curve.is_close(
        cosine
    )
    most = 2 if height < 18 else 5
    top: list[Line] = [
        *wrapped(f"“{card.prompt}”", width, "bold", most + 1),
        [Span(fitted(_ORIGINS[card.origin].format(card.source), width), "dim")],
        *[[]] * (height >= 18),
        [Span("Should it fire ", "dim"), Span(card.way, "key bold"), Span("?", "dim")],
        *wrapped(alias.description, width, "", most),
        *wrapped(alias.vocabulary, width, "italic", most),
    ]
    bottom: list[Line] = [
        [
            *gauge(cosine, curve.bar, "warn" if curve.fires(cosine) else "dim", 12),
            Span(f" cosine {cosine:.3f}, p {curve.probability(cosine):.2f}, {state}"),
        ],
        *wrapped(_flag(card), width, "warn bold", 2),
        [Span("Kept as evidence: the fit does not move.", "dim")]
        if as_evidence and card.origin != "own"
        else _prices(scores, card, cosine),
    ]
    room = height - len(top) - len(bottom)
    body = _body_lines(scores.workspace.ways[card.way].body, width, min(room, 14), height >= 18)
    return [*top[: max(1, height - len(bottom))], *body, *[[]] * min(1, room - len(body)), *bottom]


def _flag(card: Candidate) -> str:
    if card.origin == "own":
        return "Negatives now outweigh this way's intents in the fit. 1 adds this intent to it."
    if card.likely_intent:
        return f"Likely a true 1: it scores only {card.own_cosine:.3f} on its own way."
    return ""


def _prices(scores: Scores, card: Candidate, cosine: float) -> Line:
    line: list[Span] = []
    for label in (0, 1):
        fit = fit_with(scores, card.prompt, card.way, cosine, label)
        price = "no fit" if fit.auc is None else "fit refused"
        if fit.refusal is None:
            bar = moved(scores.fit.bar or fit.bar, fit.bar, ".3f")
            price = f"bar {bar}, AUC {fit.auc:.3f}"
        line += [Span(f"{label}", "key bold"), Span(f": {price}    ", "dim")]
    return line


def _body_lines(body: str, width: int, most: int, is_roomy: bool) -> list[Line]:
    kept = [
        line for line in body[:4000].splitlines() if line.strip() and not line.startswith("<!--")
    ]
    if most <= 0 or not kept:
        return []
    if is_roomy:
        lines = [part for line in kept for part in wrapped(line, width - 2, "dim")]
        return [[], *([Span("│ ", "dim"), *line] for line in lines[: most - 2])]
    # With little room, prose says more than the title, which repeats the id.
    prose = " ".join(line for line in kept if not line.startswith("#")) or " ".join(kept)
    return [[Span("│ ", "dim"), *line] for line in wrapped(prose, width - 2, "dim", most)]
