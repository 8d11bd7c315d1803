"""docs/hosts/limits.md says what the source does."""

import re
from pathlib import Path

from django.conf import settings

from characters.accounts import sign_up_links
from characters.accounts.adapter import RESET_LINK_DAYS
from characters.accounts.views.api_tokens import MOST_TOKENS
from characters.api import play as api_play
from characters.campaigns.views.invitations import MOST_MEMBERS
from characters.common.http import LARGEST_REQUEST
from characters.home.forms import MOST_NPCS_AT_ONCE
from characters.models import PrintJob, fights
from characters.models.accounts import LONGEST_NAME
from characters.models.seats import MOST_SEATS
from characters.services import kept_input, pictures, portraits, undo
from characters.services.export_formats import MOST_HISTORY, MOST_PAYMENTS, MOST_ROLLS
from characters.services.pictures import MOST_MEGAPIXELS
from characters.services.turn_order import MOST_IN_ORDER
from characters.sheets.printing import jobs
from characters.transfer.archive_import import MOST_CAMPAIGNS, MOST_CHARACTERS
from characters.transfer.archive_reader import ARCHIVE_BYTES, MOST_FILES, UNPACKED_BYTES
from config import settings as shipped
from config.commands import files
from config.server import streams
from rulesets.core import belongings, dice, limits
from rulesets.core.packs import report
from rulesets.core.play import stat_blocks as blocks
from rulesets.core.play import state, trade
from rulesets.core.play.fight import CONDITION_LETTERS, MOST_CONDITIONS

MB, DAY = 1_000_000, 24 * 60 * 60
OF_THE_RULES = {
    "A character file": ["FILE_BYTES"],
    "An export, or any one file in an archive": ["EXPORT_BYTES"],
    "Nesting in a file": ["NESTING"],
    "Keys and values in a JSON file or body": ["JSON_ITEMS"],
    "A name or other line": ["LINE"],
    "A story, secrets or notes": ["STORY"],
    "An entry's text, or a campaign's description": ["ENTRY_TEXT"],
    "Entries in a character, pack or campaign": ["ENTRIES"],
    "Entries in a character that let the player place a bonus": ["CHOOSING_ENTRIES"],
    "Advances": ["ADVANCES"],
    "Adjustments": ["ADJUSTMENTS"],
    "A plan": ["PLANNED_LEVELS", "PLANNED_PARTS", "PLANNED_RAISES"],
    "Rows in a written list, or a campaign's themes": ["LINES"],
    "A rank, quantity or bonus": ["COUNT"],
    "A price, budget, award or pool": ["AMOUNT"],
    "Creation dice": ["DICE_KEYS", "DICE_KEY", "DICE"],
}


def rate(action):
    most, seconds = shipped.RATES[action]
    return [most, seconds // 60]


def sign_in_rate(action, per):
    most, minutes = re.search(rf"(\d+)/(\d*)m/{per}", shipped.ACCOUNT_RATE_LIMITS[action]).groups()
    return [int(most), int(minutes or 1)]


def test_the_table_has_the_figures_of_the_source():
    text = (Path(settings.BASE_DIR) / "docs" / "hosts" / "limits.md").read_text()
    stated = {
        what: [int(digits.replace(",", "")) * (MB if mb else 1) for digits, mb in re.findall(r"(\d[\d,]*)( MB)?", most)]
        for what, most in re.findall(r"^\| (.+?) \| (\d.*?) \|", text, re.MULTILINE)
    }
    assert stated == {what: [getattr(limits, name) for name in named] for what, named in OF_THE_RULES.items()} | {
        "Steps that Undo remembers": [undo.DEPTH],
        "A portrait": [portraits.MOST_BYTES, pictures.LONGEST_SIDE],
        "A portrait in JPEG": [MOST_MEGAPIXELS["JPEG"], pictures.MOST_PROGRESSIVE_SAMPLES],
        "A portrait in PNG or GIF": [MOST_MEGAPIXELS["PNG"]],
        "A portrait in HEIC": [
            pictures.MOST_HELD_BYTES,
            MOST_MEGAPIXELS["HEIC"],
            MOST_MEGAPIXELS["AVIF"],
            pictures.MOST_COSTLY_MEGAPIXELS,
        ],
        "A portrait in WebP or AVIF": [
            pictures.MOST_HELD_BYTES,
            MOST_MEGAPIXELS["WebP"],
            pictures.MOST_COSTLY_MEGAPIXELS,
        ],
        "Earlier pictures of a character": [portraits.KEPT],
        "A roll in play": [dice.MOST_DICE, dice.MOST_SIDES, dice.LONGEST_EXPLOSION, api_play.MOST_EXTRAS],
        "A character in play": [state.MOST_POOLS, belongings.MOST_ITEMS, trade.MOST_BONUSES, belongings.MOST_MONEY],
        "An export's record": [MOST_HISTORY, MOST_ROLLS, MOST_PAYMENTS],
        "An archive to upload": [
            ARCHIVE_BYTES,
            UNPACKED_BYTES,
            MOST_FILES,
            MOST_CHARACTERS,
            MOST_CAMPAIGNS,
        ],
        "A content pack": [
            report.PACK_BYTES,
            report.UNPACKED_WORKBOOK_BYTES,
            report.MAX_FILLED_CELLS,
            report.HEADER_WITHIN,
        ],
        "A campaign's own entries, as JSON": [report.CONTENT_BYTES],
        "A campaign": [MOST_MEMBERS, MOST_SEATS],
        "A campaign's encounters": [fights.MOST_ENCOUNTERS, fights.MOST_ENCOUNTER_NPCS, fights.MOST_ON_SCREEN],
        "A stat block": [blocks.MOST_COPIES, blocks.MOST_BLOCK_POOLS, blocks.MOST_BLOCK_ROLLS, blocks.NOTES_LETTERS],
        "A fight": [MOST_IN_ORDER, MOST_CONDITIONS, CONDITION_LETTERS],
        "A campaign's sessions": [fights.MOST_SESSIONS, limits.STORY],
        "A session's digest": [fights.MOST_DIGEST_LINES],
        "NPCs generated at once": [MOST_NPCS_AT_ONCE],
        "`musterbook random --count`": [files.MOST_RANDOM_CHARACTERS],
        "A GM's print job": [jobs.MOST_CHARACTERS, jobs.TIME_LIMIT.seconds // 60],
        "Print jobs at once": [jobs.SLOTS],
        "A print job's finished PDF": [PrintJob.LIFETIME.days],
        "An upload or download that has stalled": [shipped.STALL_SECONDS],
        "Forms and uploads kept for one account after an error or a sign-out": [
            kept_input.MOST_KEPT,
            kept_input.MOST_BYTES,
            kept_input.LIFE.days,
        ],
        "Open pages that hear of changes at once": [streams.MOST_STREAMS, streams.MOST_STREAMS_OF_A_READER],
        "Any request": [LARGEST_REQUEST],
        "A form, its uploads aside": [
            shipped.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20,
            shipped.DATA_UPLOAD_MAX_NUMBER_FIELDS,
        ],
        "A page of an API list": [shipped.NINJA_PAGINATION_MAX_LIMIT],
        "API tokens of one account": [MOST_TOKENS],
        "An account's name": [LONGEST_NAME],
        "A sign-in": [shipped.SESSION_COOKIE_AGE // DAY],
        "A sign-up link": [sign_up_links.LINK_DAYS],
        "A password link": [RESET_LINK_DAYS],
        "A link that confirms an email address": [shipped.ACCOUNT_EMAIL_CONFIRMATION_EXPIRE_DAYS],
        "Sign-ups from one address": sign_in_rate("signup", "ip"),
        "Sign-ins from one address": sign_in_rate("login", "ip"),
        "Wrong passwords from one address": sign_in_rate("login_failed", "ip"),
        "Wrong passwords for one name": sign_in_rate("login_failed", "key"),
    } | {what: rate(action) for action, what in RATES.items()}


RATES = {
    "pdf": "PDFs",
    "generate": "Requests for generated characters",
    "transfer": "Imports and archives",
    "discord": "Connections and tests of a Discord webhook",
    "mail": "Mails and changes of email address",
    "forgotten_password": "Requests for a password mail",
}


def test_no_limit_of_the_rules_and_no_rate_is_left_out():
    assert {name for named in OF_THE_RULES.values() for name in named} == set(filter(str.isupper, vars(limits)))
    assert RATES.keys() == shipped.RATES.keys()
