"""A small workspace for the fake encoder, with bleed, a panel and enough probes for a fit.

The aliases differ in length, so that no two ways tie and the screens are the same everywhere.
"""

from tests.files import INTENTS, PROBES, write_panel, write_probes, write_way

_ALIASES = {
    "oven/bread": ("Bake bread slowly", "bread flour yeast oven dough"),
    "oven/cake": ("Bake and ice a cake", "cake sugar flour oven icing candles"),
    "oven/pizza": ("Bake pizza", "pizza oven cheese dough"),
    "drink/coffee": ("Brew strong coffee", "coffee beans grinder hot water cup"),
    "drink/tea": ("Brew tea", "tea kettle water"),
    "soup": ("Simmer soup in a pot", "soup stock hot water onion ladle salt"),
}
_INTENTS = {
    "oven/bread": ["knead the bread dough", "bake dough oven", "yeast flour oven dough rising"],
    "oven/cake": ["ice the birthday cake", "sift flour then bake oven ready sponge"],
    "oven/pizza": ["bake pizza oven dough now please", "more cheese on my slice"],
    "drink/coffee": ["brew hot water", "grind my coffee beans", "one espresso"],
    "drink/tea": ["brew green tea", "kettle hot water cup", "brew water kettle cup right now"],
    "soup": ["simmer onion soup", "salt the hot water pot"],
}
# Each row of the fit has this many words of its way's alias, and then this many of no way's.
_FITTED_SHAPES = {1: [(3, 1), (2, 3), (1, 2)], 0: [(1, 1), (1, 6), (0, 3)]}
_FILLERS = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india"]


def make_cafe(root):
    fitted = []
    for index, (way, (description, vocabulary)) in enumerate(_ALIASES.items()):
        body = f"# {way}\n\nHow to {description.lower()}, with {vocabulary}.\n"
        write_way(root, way, description, vocabulary, body=body)
        for label, shapes in _FITTED_SHAPES.items():
            for own_count, filler_count in shapes:
                fillers = [f"{word}{index}" for word in _FILLERS[label:][:filler_count]]
                fitted.append((" ".join(vocabulary.split()[:own_count] + fillers), way, label))
    write_probes(root / PROBES, fitted)
    write_probes(root / INTENTS, [(text, way, 1) for way in _INTENTS for text in _INTENTS[way]])
    write_panel(root, {"off_topic": ["file my taxes"], "broad": ["bake oven and brew water"]})
    return root
