"""A campaign's numbered sessions, with their notes and digests. The caller checks that it is a GM who changes them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Literal

from django.db.models import Q
from django.utils import timezone

from characters.common.conflicts import Merge, compare_changes
from characters.common.errors import Refused, Stale
from characters.common.hashing import fingerprint
from characters.models import Campaign, CharacterVersion, GameSession, Member, PlayEvent
from characters.models.fights import MOST_DIGEST_LINES, MOST_SESSIONS
from characters.services import party_play
from characters.services.advancement import GRANTED, strip_reason
from characters.services.combatants import change_fight, party_on_screen
from characters.services.history import GIFT, PLAN
from characters.services.play_state import build_kit
from characters.services.turn_order import reset_fight
from rulesets.core import limits
from rulesets.core.validation import FrozenModel

NOTES = {"notes": "Notes for all", "gm_notes": "Notes for GMs"}
HEADINGS = {"award": "Awards", "loot": "Loot", "change": "Changes"}


class DigestLine(FrozenModel):
    """One thing that happened to a character during a session."""

    kind: Literal["award", "loot", "change"]
    name: str
    text: str
    owner: int | None = None
    """The id of the player who may read it beside the GMs. Everybody reads loot, and an award but for its reason."""
    player: str = ""
    """The name of an imported line's player, who becomes its `owner` when their characters are handed back."""


def start_session(gm: Member) -> list[PlayEvent]:
    """Start the next session, and apply what the game resets with each one."""
    with change_fight(gm.campaign):
        latest = gm.campaign.sessions.first()
        if latest and latest.ended_at is None:
            raise Stale(f"{latest} is under way already.")
        if gm.campaign.sessions.count() >= MOST_SESSIONS:
            raise Refused(f"A campaign holds at most {MOST_SESSIONS:,} sessions.")
        if latest:
            latest.digest = [line.as_json() for line in build_digest(latest)]
            latest.digest_from = None
            latest.save()
        now = timezone.now()
        gm.campaign.sessions.create(number=latest.number + 1 if latest else 1, started_at=now, digest_from=now)
        character = party_on_screen(gm.campaign).first()
        resets = [each for each in build_kit(character).resets if each.each_session] if character else []
        return [event for each in resets for event in party_play.reset(gm, each.key)]


def end_session(gm: Member, notes: str = "", gm_notes: str = "") -> None:
    """End the session and any fight, and add the notes to those that it has."""
    with change_fight(gm.campaign) as fight:
        session = _get_latest(gm)
        session.ended_at = session.ended_at or timezone.now()
        _append_notes(session, notes=notes, gm_notes=gm_notes)
        reset_fight(fight)


def resume_session(gm: Member) -> None:
    with change_fight(gm.campaign):
        session = _get_latest(gm)
        session.ended_at = None
        session.save(update_fields=["ended_at"])


def discard_session(gm: Member, number: int) -> None:
    """Forget a session that was started by mistake. What happened in it goes into the digest of the one before."""
    with change_fight(gm.campaign):
        session = _get_latest(gm)
        if session.number != number or session.notes or session.gm_notes:
            raise Stale("Only the latest session can be discarded, and only while it has no notes.")
        session.delete()
        if earlier := gm.campaign.sessions.first():
            earlier.digest = (earlier.digest + session.digest)[:MOST_DIGEST_LINES]
            earlier.digest_from = session.digest_from
            earlier.save()


def add_notes(gm: Member, notes: str = "", gm_notes: str = "") -> None:
    """Add to the end of the latest session's notes. Adding cannot clash with what another GM is writing."""
    with change_fight(gm.campaign):
        _append_notes(_get_latest(gm), notes=notes, gm_notes=gm_notes)


def save_notes(gm: Member, number: int, texts: Mapping[str, str], seen: Mapping[str, str]) -> None:
    """Replace a session's notes. `seen` has the fingerprint of each text that the GM started from."""
    with change_fight(gm.campaign):
        session = gm.campaign.sessions.filter(number=number).first()
        if session is None:
            raise Stale("That session has been discarded.")
        for name, text in texts.items():
            merge = compare_changes(seen=seen[name], mine=fingerprint(text), saved=fingerprint(getattr(session, name)))
            if merge is Merge.CLASH:
                raise Stale(f"{NOTES[name]} were changed elsewhere. Keep what you want of both, and save again.")
            if merge is Merge.ONLY_MINE:
                _set_text(session, name, text)
        session.save()


def build_digest(session: GameSession) -> list[DigestLine]:
    lines = [DigestLine.model_validate(line) for line in session.digest]
    if session.digest_from:
        lines += [*_list_history(session.campaign, session.digest_from), *_list_play(session, session.digest_from)]
    if len(lines) > MOST_DIGEST_LINES:
        more = DigestLine(kind="change", name="And more", text="See each character's history and ledger.")
        lines = [*sorted(lines, key=lambda line: line.kind == "change")[: MOST_DIGEST_LINES - 1], more]
    return lines


def group_digest(session: GameSession, member: Member) -> dict[str, list[DigestLine]]:
    """Return the lines that a member may read, under their headings."""
    lines = []
    for line in build_digest(session):
        if member.is_gm or line.owner == member.user_id or line.kind == "loot":
            lines.append(line)
        elif line.kind == "award":
            lines.append(line.model_copy(update={"text": strip_reason(line.text)}))
    groups = {heading: [line for line in lines if line.kind == kind] for kind, heading in HEADINGS.items()}
    return {heading: group for heading, group in groups.items() if group}


def divide_log(events: Sequence[PlayEvent], sessions: Sequence[GameSession]) -> dict[int, str]:
    """Return a heading for each event that is the newest of its part of the log. Both lists are newest first."""
    headings = {}
    above = ""
    for event in events if sessions else ():
        session = next((each for each in sessions if each.started_at <= event.at), None)
        if session is None:
            heading = f"Before session {sessions[-1].number}"
        elif session.ended_at and event.at > session.ended_at:
            heading = f"After session {session.number}"
        else:
            heading = str(session)
        if heading != above:
            headings[event.pk] = above = heading
    return headings


def list_sessions(campaign: Campaign) -> list[GameSession]:
    """Return the sessions, newest first, without their texts."""
    return list(campaign.sessions.defer("notes", "gm_notes", "digest"))


def _list_history(campaign: Campaign, since: datetime) -> Iterator[DigestLine]:
    party = Q(character__seat__campaign=campaign, character__seat__npc=False)
    versions = CharacterVersion.objects.filter(party, campaign=campaign.pk, at__gte=since).exclude(topic=PLAN)
    versions = versions.order_by("id")
    gifts = dict(versions.filter(topic=GIFT).values_list("character", "id"))
    edited = set()
    for pk, character, name, player, event in versions.values_list(
        "id", "character", "character__name", "character__owner", "event"
    ):
        name = name or "Unnamed"
        # As in its history, a player who was given a character reads nothing from before.
        owner = None if pk < gifts.get(character, 0) else player
        if event.startswith(GRANTED):
            yield DigestLine(kind="award", name=name, text=event, owner=owner)
        elif event:
            yield DigestLine(kind="change", name=name, text=event, owner=owner)
        elif (name, owner) not in edited:
            edited.add((name, owner))
            yield DigestLine(kind="change", name=name, text="Changed the character", owner=owner)


def _list_play(session: GameSession, since: datetime) -> Iterator[DigestLine]:
    events = PlayEvent.objects.filter(campaign=session.campaign_id, at__gte=since, undone=False, secret=False)
    events = events.filter(Q(trade=True) | Q(award=True), effect__isnull=False).order_by("id")
    for name, owner, text, award, from_screen in events.values_list(
        "name", "character__owner", "text", "award", "from_screen"
    ):
        yield DigestLine(
            kind="award" if award else "loot" if from_screen else "change", name=name, text=text, owner=owner
        )


def _get_latest(gm: Member) -> GameSession:
    if session := gm.campaign.sessions.first():
        return session
    raise Stale("No session has been started yet.")


def _append_notes(session: GameSession, **texts: str) -> None:
    for name, text in texts.items():
        if text:
            _set_text(session, name, "\n\n".join(filter(None, (getattr(session, name), text))))
    session.save()


def _set_text(session: GameSession, name: str, text: str) -> None:
    if len(text) > limits.STORY:
        raise Refused(f"{NOTES[name]} would have {len(text):,} characters, and the limit is {limits.STORY:,}.")
    setattr(session, name, text)
