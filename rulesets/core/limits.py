"""Bounds on input. Each is far above real use; together they keep any file cheap to judge."""

FILE_BYTES = 2_000_000
EXPORT_BYTES = 25_000_000
"""A character file with its record: portrait, play state and history."""
NESTING = 12
JSON_ITEMS = 1_000_000
"""Keys and values that are parsed at once. Each takes up to 100 bytes of memory, however short it is in the file."""
LINE = 200
"""Characters in a name or other one-line answer."""
STORY = 100_000
ENTRY_TEXT = 2_000
ENTRIES = 5_000
CHOOSING_ENTRIES = 100
"""Entries in one character that let the player place a bonus. Each of them lists every skill."""
ADVANCES = 2_000
ADJUSTMENTS = 500
PLANNED_LEVELS = 100
PLANNED_PARTS = 20
"""Parts of a plan in a game of awards, where each is judged by itself."""
PLANNED_RAISES = 2_000
LINES = 50
"""Rows in a written list, such as distinguishing features."""
COUNT = 999
"""The highest rank, quantity or bonus."""
AMOUNT = 1_000_000
"""The largest price, budget or award."""
DICE = 1_000
"""Faces under one key."""
DICE_KEYS = 50
DICE_KEY = 100
"""Characters in a key of `dice`, which has to fit a line of the dice log."""
