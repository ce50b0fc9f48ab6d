"""Small workspaces for the app's tests, which score them with the fake encoder."""

from tests.files import PROBES, write_probes, write_rows, write_way

REVIEWS = "reviews/reviews.jsonl"


def make_kitchen(root):
    write_way(root, "bread", "Bake bread, slowly", "bread flour oven")
    write_way(root, "pizza", "Bake pizza", "pizza oven cheese")
    write_way(root, "tea", "Brew tea", "tea kettle")
    intents = [("bake pizza oven", "pizza", 1), ("bread flour", "bread", 1), ("yeast", "bread", 1)]
    write_probes(root / "probes/intents.jsonl", [*intents, ("brew tea", "tea", 1)])
    return root


def make_tea(root):
    write_way(root, "tea", "Brew tea", "tea kettle leaves")
    write_probes(root / "probes/intents.jsonl", [("brew tea", "tea", 1)])
    return root


def add_reviews(root):
    """Give the kitchen three misfires of bread, and two wanted turns, of which "oven" holds one."""
    rows = [
        {"text": "clean oven", "wanted": [], "acceptable": ["pizza"]},
        {"text": "oven repair", "wanted": [], "acceptable": ["pizza"]},
        {"text": "sell oven", "wanted": [], "acceptable": ["pizza"]},
        {"text": "more flour", "wanted": ["bread"]},
        {"text": "kettle please", "wanted": ["tea"]},
    ]
    write_rows(root / REVIEWS, rows)
    return root


def add_fit(root):
    """Give the kitchen calibration probes whose classes overlap, so that an edit moves the bar."""
    words = {"bread": "flour oven slowly", "pizza": "cheese oven bake", "tea": "kettle brew tea"}
    rows = []
    for way, text in words.items():
        for count in range(1, 7):
            filler = " ".join(f"{way[0]}{count}x{number}" for number in range(count))
            rows.append((f"{way} {text.split()[count % 3]} {filler}", way, 1))
            rows.append((f"{text.split()[count % 3]} {filler}", way, 0))
    write_probes(root / PROBES, rows)
    return root
