"""The card of a candidate: all that is needed to answer 0 or 1."""

from alias_tui.curation.labelling import fit_with
from alias_tui.curation.mining import Candidate
from alias_tui.scoring.curve import Curve
from alias_tui.scoring.scores import Scores
from alias_tui.text import moved
from alias_tui.tui.figures import gauge
from alias_tui.tui.spans import Line, Span, fitted, wrapped

_ROOMY = 17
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
    is_roomy = height >= _ROOMY
    most = 5 if is_roomy else 2
    gap: list[Line] = [[]] if is_roomy else []
    price: Line = [Span("Kept as evidence: the fit does not move.", "dim")]
    if card.origin == "own" or not as_evidence:
        price = _prices(scores, card, cosine)
    # What is short and always there comes first, so that it stays put from card to card.
    lines: list[Line] = [
        [
            *gauge(cosine, curve.bar, "warn" if curve.fires(cosine) else "dim", 12),
            Span(f" cosine {cosine:.3f}, p {curve.probability(cosine):.2f}, {state}"),
        ],
        price,
        *gap,
        [Span(fitted(_ORIGINS[card.origin].format(card.source), width), "dim")],
        *wrapped(f"“{card.prompt}”", width, "bold", most + 1),
        *gap,
        [Span("Should it fire ", "dim"), Span(card.way, "key bold"), Span("?", "dim")],
        *wrapped(_flag(card, curve), width, "warn bold", 2),
        *wrapped(alias.description, width, "", most),
        *wrapped(alias.vocabulary, width, "italic", most),
    ]
    body = scores.workspace.ways[card.way].body
    return [*lines, *_body_lines(body, width, height - len(lines), is_roomy)]


def _flag(card: Candidate, curve: Curve) -> str:
    if card.origin == "own":
        return "Its negatives outweigh its intents in the fit; 1 adds this one."
    if card.own_cosine is None or not card.likely_intent:
        return ""
    doubt = "" if curve.fires(card.own_cosine) else ", though that is a miss"
    return f"Likely a true 1: it outscores its own way's {card.own_cosine:.3f}{doubt}."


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
        return [[], *([Span("│ ", "dim"), *line] for line in lines[: most - 1])]
    # With little room, prose says more than the title, which repeats the id.
    prose = " ".join(line for line in kept if not line.startswith("#")) or " ".join(kept)
    return [[Span("│ ", "dim"), *line] for line in wrapped(prose, width - 2, "dim", most)]
