"""English words that belong to no field, and so are never worth adding to a vocabulary."""

_FUNCTION_WORDS = """
am an as at be by do eg he hi ie if in is it me my no of oh ok on or so to up us vs we
about above across after again against ago all almost alone along already also although always
among and another any anybody anymore anyone anything anyway anywhere are around away back because
been before behind being below beside besides between beyond both but can cannot could did does
doing done down during each either else elsewhere enough etc even ever every everybody everyone
everything everywhere except far few fewer for from further had has have having her here hers him
his how however inside instead into its itself just least less many may maybe might mine more most
much must myself near neither never nobody none nor not nothing now off often once only onto
other others otherwise our ours ourselves out outside over own per perhaps please quite rather same
several shall she should since some somebody somehow someone something sometimes somewhere soon
still such than that the their theirs them themselves then there therefore these they this those
though through throughout thus together too toward towards under unless until upon versus very via
was were what whatever when whenever where whether which while who whoever whole whom whose why will
with within without would yes yet you your yours yourself
"""

_NUMBERS_AND_TIMES = """
zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty
hundred thousand million dozen half twice first second third last next single multiple
monday tuesday wednesday thursday friday saturday sunday january february march april june july
august september october november december today tomorrow tonight yesterday morning afternoon
evening night minute hour day week weekend month year time moment early earlier late later
"""

_ALL_PURPOSE_WORDS = """
able actual add allow appear apply ask avoid bad become begin belong best better big bit bring
brought call came care carry case certain change clear come common consider correct current
different easy end entire exact example exist expect fact feel felt find fine follow found full gave
general get give given go goes going gone good got great guess happen hard help high hit hold idea
important include item keep kept kind knew know known large leave left let like little live long
look lot low made main make matter mean meant mention move need new nice note obvious okay old
part people person pick place point possible prefer pretty provide put ran read ready real require
right run said saw say see seem seen set short show similar simple sit small sort specific start
stay step stop stuff sure take taken talk tell thing think thought told took true try turn typical
use used useful using usual want way well went work worse worst worth write written wrong wrote
"""


def _inflections(word: str) -> set[str]:
    """Every regular inflection of `word`, among misspellings that no text holds."""
    roots = (word, word.removesuffix("e"), word + word[-1], word.removesuffix("y") + "i")
    plurals = {word + "s", word + "es", word.removesuffix("y") + "ies"}
    return {word, *plurals, *(root + ending for root in roots for ending in ("ed", "ing"))}


FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split()) | {"a", "i"}
# Derived words stay out: "run" is filler, but "runner" and "requirement" are terms.
STOP_WORDS = FUNCTION_WORDS.union(
    *map(_inflections, (_NUMBERS_AND_TIMES + _ALL_PURPOSE_WORDS).split())
)
