"""Small workspaces for the app's tests, which score them with the fake encoder."""

from tests.support import write_probes, write_way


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
