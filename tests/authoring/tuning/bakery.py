"""A small workspace for the fake encoder, in which "oven" makes the way bread misfire."""

from tests.files import INTENTS, write_probes, write_rows, write_way

REVIEWS = "reviews/reviews.jsonl"
CHORES = ("clean", "repair", "sell", "wipe", "move", "rent")


def make_bakery(root, *, with_probes=True, with_reviews=True):
    write_way(root, "bread", "Making bread, sourdough care", "flour yeast oven")
    write_way(root, "tea", "Tea in a kettle", "tea leaves water")
    write_way(root, "pizza", "Pizza", "pizza cheese")
    if with_probes:
        intents = {
            "bread": ["bread flour", "flour yeast", "sourdough yeast"],
            "tea": ["tea leaves", "green tea", "tea please"],
            "pizza": ["pizza cheese", "hot pizza", "cheese please"],
        }
        rows = [(text, way, 1) for way, texts in intents.items() for text in texts]
        write_probes(root / INTENTS, rows)
    if with_reviews:
        rows = []
        for day, chore in enumerate(CHORES):
            texts = [f"{chore} oven oven", f"oven oven {chore} now", f"{chore} water water"]
            texts += [f"kettle kettle {chore}"]
            rows += [{"text": text, "wanted": [], "conversation": f"day {day}"} for text in texts]
        rows.append({"text": "more bread flour", "wanted": ["bread"], "conversation": "day 0"})
        write_rows(root / REVIEWS, rows)
    return root
