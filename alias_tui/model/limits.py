"""The largest input that is accepted. docs/formats.md states the same figures."""

KIB = 1024
MIB = 1024 * KIB

WAY_BYTES = 1 * MIB
FRONTMATTER_CHARACTERS = 65_536
YAML_DEPTH = 20
YAML_ALIASES = 50
DATA_FILE_BYTES = 64 * MIB
LINES = 500_000
JSON_VALUES = 3_000_000  # JSON is counted by its commas and brackets, and a table by its cells.
FOLDERS = 50_000
FOLDER_DEPTH = 64
WAYS = 5_000
PROMPTS = 50_000
PROMPT_CHARACTERS = 20_000
WAYS_TIMES_PROMPTS = 100_000_000
CANDIDATES = 1_000
REVIEWS = 50_000
REVIEW_CHARACTERS = 200_000  # A real turn can be much longer than an invented prompt.
REPLAYED_TURNS = 100_000  # Past this limit, a replay takes the newest turns and says so.
