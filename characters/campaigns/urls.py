from django.urls import include, path

from characters.campaigns.views import (
    campaigns,
    digest,
    discord,
    invitations,
    people,
    review,
    roster,
    rules,
    shared_list,
)

one_campaign = [
    path("", roster.roster, name="roster"),
    path("roster.csv", roster.roster_csv, name="roster_csv"),
    path("add/<uuid:character_pk>/", invitations.bring_character, name="bring"),
    path("changes/", digest.digest, name="digest"),
    path("rules/", rules.rules, name="rules"),
    path("dice/", campaigns.creation_dice, name="creation_dice"),
    path("themes/", shared_list.shared_list, name="shared_list"),
    path("people/", people.people, name="people"),
    path("people/welcome/", campaigns.about, name="about_campaign"),
    path("discord/", discord.discord, name="discord"),
    path("people/<int:member_pk>/", people.change_member, name="member"),
    path("notes/delete/", people.delete_notes, name="delete_notes"),
    path("people/hand-back/", people.hand_characters_back, name="hand_back"),
    path("invitation/", invitations.change_invitation, name="change_invitation"),
    path("invitation.svg", invitations.invitation_code, name="invitation_code"),
    path("leave/", people.leave, name="leave"),
    path("delete/", people.delete_campaign, name="delete_campaign"),
]

urlpatterns = [
    path("campaigns/", campaigns.campaigns, name="campaigns"),
    path("campaigns/removals/dismiss/", people.dismiss_removals, name="dismiss_removals"),
    path("campaigns/<uuid:pk>/", include(one_campaign)),
    path("join/<slug:token>/", invitations.invitation, name="invitation"),
    path("join/<slug:token>/preview.jpg", invitations.invitation_picture, name="invitation_picture"),
    path("characters/<uuid:pk>/review/", review.review, name="review"),
    path("characters/<uuid:pk>/submit/", review.submit, name="submit"),
    path("characters/<uuid:pk>/standing/", review.change_standing, name="standing"),
]
