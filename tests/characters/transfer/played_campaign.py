"""A campaign that has been played, by the operations that its pages call. The same seed gives the same moves."""

from contextlib import suppress
from decimal import Decimal
from random import Random

from django.db import transaction
from django.test import Client

from characters.common.errors import Refused
from characters.common.hashing import fingerprint
from characters.models import Campaign, Character, CreationRoll, Member, Seat, User
from characters.services import advancement, encounters, game_sessions, party_play, play, play_undo, portraits, review
from characters.services import trade as trades
from characters.services import turn_order as turns
from characters.services.access import Access
from characters.services.approval import get_approval
from characters.services.combatants import blocks_on_screen, get_fight, make_block_key
from characters.services.export_formats import Crop
from characters.services.history import GIFT, PLAN, record_event
from characters.services.party import campaign_characters
from characters.services.play_state import build_kit, get_play_record
from characters.services.saving import NewDice, create_character, save_player_edit
from characters.services.seats import join_campaign, leave_campaign
from rulesets.core.character import Adjustment
from rulesets.core.entries import Entry
from rulesets.core.generator import fill, generate
from rulesets.core.play.stat_blocks import BlockStats
from tests.characters.files import picture
from tests.characters.support import fresh
from tests.conftest import PASSWORD

GM = "Gale"
PLAYERS = ("Zoë Müller", "Bo")
GM_SECRET = "for the GM alone"
"""All that only a GM may read has these words."""
GUARDS = {"name": "Guard", "count": 3, "pools": [{"name": "HP", "size": 9}], "notes": GM_SECRET}


def sign_up(name):
    """Create an account, and return a client that is signed in to it and has it as `user`."""
    client = Client()
    client.user = User.objects.create_user(name, password=PASSWORD)
    client.force_login(client.user)
    return client


class PlayedCampaign:
    """A GM and two players with a character each. `clients` are by name, and each `move_` method plays something."""

    def __init__(self, game, seed=0):
        self.chance = Random(seed)
        self.clients = {name: sign_up(name) for name in (GM, *PLAYERS)}
        self.gm_user = self.clients[GM].user
        self.pk = Campaign.objects.create(name="Zoë’s Long Haul", game_id=game, about="Hello.", rerolls="free").pk
        for name, client in self.clients.items():
            self.campaign.members.create(user=client.user, role="owner" if name == GM else "player")
        for name in PLAYERS:
            self.create(self.clients[name].user, name=f"{name} the Bold")

    def play(self, moves):
        """Make the moves with these names, but for those that the game or the moment does not allow."""
        for name in moves:
            with suppress(Refused), transaction.atomic():
                getattr(self, name)()
        return self

    @property
    def campaign(self):
        return Campaign.objects.get(pk=self.pk)

    @property
    def gm(self):
        return Member.objects.get(campaign=self.pk, role="owner")

    def create(self, owner, *, name=None, npc=False, seated=True, finish=True):
        character = Character(owner=owner, game_id=self.campaign.game_id)
        if seated:
            character.seat = Seat(campaign=self.campaign, npc=npc)
        document = generate(character.game_id, self.chance, answers={"name": name} if name else {})
        create_character(character, document, event="Started", finish=finish)
        return fresh(character)

    def pick(self):
        """Return a finished character of the party."""
        party = list(campaign_characters(self.campaign).filter(seat__npc=False).exclude(finished_at=None))
        return self.chance.choice(party)

    def pick_player(self):
        return self.clients[self.chance.choice(PLAYERS)].user

    def as_owner(self):
        character = self.pick()
        return Access(character, character.owner)

    def write(self, what):
        return " ".join([what, *(self.chance.choice(("äther", "rope,", "“gold”", "<b>", "夜")) for _ in range(40))])

    def decide(self, character, event):
        character.seat.save()
        record_event(character, self.gm_user, event)

    def edit(self, character, answers, **options):
        document = character.document.with_answers(answers)
        save_player_edit(character, document, by=character.owner, label="Edit", **options)

    def move_add_content(self):
        campaign = self.campaign
        kind = next(kind for kind in campaign.game.kinds if not kind.needs)
        number = len(campaign.all_entries())
        entry = Entry(kind=kind.id, id=f"own-{number}", name=f"Own {number}", text=self.write("Ours"))
        campaign.store_entries([*campaign.all_entries(), entry])
        campaign.barred = [entry.key]
        campaign.save()

    def move_name_themes(self):
        campaign = self.campaign
        if campaign.game.shared_list:
            campaign.shared_items = [{"name": "Debt", "by": None}, {"name": "Home", "by": self.pick_player().pk}]
            campaign.save()

    def move_start_session(self):
        game_sessions.start_session(self.gm)

    def move_approve(self):
        character = self.pick()
        review.submit_character(get_approval(character), character.owner)
        self.decide(character, review.approve(character, "Welcome aboard.") or "Looked it over")

    def move_rewrite_story(self):
        character = self.pick()
        for _ in range(2):
            self.edit(character, {"story": self.write("Born"), "secrets": self.write(f"Secret of {character.owner}")})

    def move_grant_and_spend(self):
        for character in campaign_characters(self.campaign).filter(seat__npc=False).exclude(finished_at=None):
            awards = dict.fromkeys(list(character.game.awards)[:1], 20)
            advancement.grant_advance(character, self.gm_user, awards, reason=f"Reason for {character.owner}")
            step = f"advance-{len(character.document.advances)}"
            save_player_edit(character, fill(character.document, self.chance), by=character.owner, step=step)

    def move_plan(self):
        character = self.pick()
        if character.game.advance:
            save_player_edit(character, character.document.with_plan([{}]), by=character.owner, step=PLAN)

    def move_adjust(self):
        character = self.pick()
        key = next(key for key in character.game.adjustable if not key.endswith(":"))
        advancement.add_adjustment(
            character, self.gm_user, Adjustment(key=key, amount=1, label="Boon", source="campaign")
        )

    def move_waive(self):
        character = self.pick()
        self.decide(character, review.change_waivers(character, waive={"requirements"}, enforce=set()) or "No change")

    def move_send_back(self):
        character = self.pick()
        self.decide(character, review.send_back(character, self.write("Trim it")))

    def move_take_gm_notes(self):
        character = self.pick()
        for _ in range(2):
            review.change_notes(Access(character, self.gm_user), self.write(GM_SECRET))
        character.seat.save()

    def move_change_portrait(self):
        character = self.pick()
        for _ in range(2):
            portraits.save_portrait(character, picture((self.chance.randint(20, 90), 30)).read(), Crop(zoom=150))

    def move_abandon_draft(self):
        draft = self.create(self.pick_player(), finish=False)
        for name, faces in list(draft.document.dice.items())[:1]:
            dice = NewDice(CreationRoll.Source.TYPED, rerolled={f"dice.{name}"})
            self.edit(draft, {f"dice.{name}": faces[::-1]}, dice=dice)
        draft.set_deleted(deleted=True)

    def move_begin_draft(self):
        draft = self.create(self.pick_player(), finish=False)
        draft.visited = [draft.step] = list(draft.evaluation.steps)[:1]
        draft.save()

    def move_bring_veteran(self):
        """A character arrives with a past that the GM does not see."""
        character = self.create(self.pick_player(), seated=False)
        self.edit(character, {"story": f"Elsewhere, {character.owner}"})
        self.edit(character, {"story": "Now here"})
        join_campaign(character, self.campaign, character.owner)

    def move_leave(self):
        for owner in (self.pick_player(), self.gm_user):
            character = self.create(owner)
            play.roll(Access(character, owner), dice="d6", label="Farewell")
            character.seat.gm_notes = self.write(GM_SECRET)
            character.seat.save()
            leave_campaign([character], owner)

    def move_give_character(self):
        character = self.create(self.gm_user)
        self.edit(character, {"secrets": GM_SECRET})
        self.edit(character, {"secrets": None})
        member = self.campaign.members.get(user=self.pick_player())
        event = review.give_character(Access(character, self.gm_user), str(member.pk))
        record_event(character, self.gm_user, event, topic=GIFT)

    def move_retire(self):
        review.change_standing(Access(self.create(self.pick_player()), self.gm_user), "retired")

    def move_bin_npc(self):
        self.create(self.gm_user, npc=True).set_deleted(deleted=True)

    def move_roll(self):
        access = self.as_owner()
        offered = [roll for roll, _ in build_kit(access.character).offered()]
        play.roll(access, self.chance.choice(offered).key, dice="2d6")
        play.roll(access, dice="3d6!kh2+1d4-1", label="Luck")

    def move_roll_in_secret(self):
        play.roll(Access(self.pick(), self.gm_user), dice="d20", label=GM_SECRET, secret=True)
        party_play.roll(self.gm, "d%", GM_SECRET, secret=True)

    def move_use_pool(self):
        access = self.as_owner()
        play.add_pool(access, f"Luck {self.chance.random():.4f}", 5)
        pool = list(get_play_record(access.character).state["pools"])[-1]
        play.change_pool(access, pool, -2)
        play_undo.undo(access, play.change_pool(access, pool, -1).pk)

    def move_take_notes(self):
        access = self.as_owner()
        for _ in range(2):
            seen = fingerprint(get_play_record(access.character, notes=True).notes)
            play.save_notes(access, self.write(f"Note of {access.user}"), seen)

    def move_trade(self):
        access = self.as_owner()
        trades.add_item(access, name="Rope", detail="50 ft", count=2)
        if access.character.game.money:
            trades.change_money(access, Decimal(7), "Wages")
            play_undo.undo(access, trades.change_money(access, Decimal(-2), "A slip").pk)

    def move_give_loot(self):
        party_play.give_loot(self.gm, None, Decimal(12 if self.campaign.game.money else 0), "Hoard", [("Gem", "", 3)])

    def move_end_session(self):
        game_sessions.end_session(self.gm, self.write("We won"), self.write(GM_SECRET))
        game_sessions.start_session(self.gm)

    def move_fight(self):
        encounter = encounters.create_encounter(self.gm, "Ambush").pk
        encounters.add_block(self.gm, BlockStats(**GUARDS), encounter)
        encounters.add_npcs(self.gm, encounter, [self.create(self.gm_user, npc=True).pk])
        encounters.copy_encounter(self.gm, encounter)
        encounters.bring_encounter(self.gm, encounter)
        if not get_fight(self.campaign).token:
            turns.start_fight(self.gm)
        turns.pass_turn(self.gm, 1)

    def move_deal_damage(self):
        blocks = [f"{make_block_key(block.pk)}-2" for block in blocks_on_screen(self.campaign)]
        party_play.apply_damage(self.gm, [str(self.pick().pk), *blocks], party_play.roll(self.gm, "d4", "Trap").pk)
        party_play.add_condition(self.gm, blocks or [str(self.pick().pk)], "Prone")


MOVES = [name for name in vars(PlayedCampaign) if name.startswith("move_")]


def play_rich_campaign(game, seed=0):
    """Return a campaign in which every move has been made. It stands in the middle of a fight."""
    return PlayedCampaign(game, seed).play(MOVES)
