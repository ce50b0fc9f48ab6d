"""The starter panel is for a workspace that has none. Next to nothing should fire on it."""

STARTER_PANEL = {
    "off_topic": (
        "how long should I boil an egg",
        "what is the tallest mountain in South America",
        "my cat keeps scratching the sofa",
        "who painted the girl with a pearl earring",
        "why do leaves turn red in autumn",
        "which wine goes with grilled salmon",
        "how far away is the moon",
        "what are good stretches for a stiff neck",
    ),
    "session_meta": (
        "thanks, that looks good",
        "yes, go ahead",
        "hold on a second",
        "sorry, I meant the other one",
        "say that again more briefly",
        "good morning",
    ),
}
