"""The largest input that is accepted. docs/formats.md states the same figures."""

KIB = 1024
MIB = 1024 * KIB

WAY_BYTES = 1 * MIB
FRONTMATTER_CHARACTERS = 65_536
YAML_DEPTH = 20
YAML_ALIASES = 50
DATA_FILE_BYTES = 64 * MIB
LINES = 500_000
JSON_VALUES = 3_000_000  # Counted by their commas and brackets. The same for a table's cells.
FOLDERS = 50_000
FOLDER_DEPTH = 64
WAYS = 5_000
PROMPTS = 50_000
PROMPT_CHARACTERS = 20_000
WAYS_TIMES_PROMPTS = 100_000_000
CANDIDATES = 1_000
