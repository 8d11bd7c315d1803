from django.urls import include, path

from characters import adjustments
from characters.portraits import views as portraits
from characters.sheets import sharing
from characters.sheets import views as sheets
from characters.sheets.printing import text
from characters.sheets.printing import views as printing
from characters.shelf import starting
from characters.shelf import views as shelf
from characters.transfer import views as transfer
from characters.wizard import views as wizard

one_character = [
    path("", sheets.sheet, name="sheet"),
    path("sheet.pdf", printing.pdf, name="pdf"),
    path("print/", printing.options, name="print"),
    path("text/", text.text, name="text"),
    path("character.json", transfer.character_file, name="file"),
    path("portrait.jpg", portraits.portrait, name="portrait"),
    path("share/", sharing.share, name="share"),
    path("build/", wizard.resume, name="resume"),
    path("build/<slug:key>/", wizard.step, name="step"),
    path("rename/", shelf.rename, name="rename"),
    path("adjust/", adjustments.adjust, name="adjust"),
    path("copy/", starting.copy, name="copy"),
    path("delete/", shelf.delete, name="delete"),
    path("restore/", shelf.restore, name="restore"),
    path("erase/", shelf.erase, name="erase"),
]

shared = [
    path("", sheets.shared_sheet, name="shared"),
    path("sheet.pdf", printing.shared_pdf, name="shared_pdf"),
    path("print/", printing.shared_options, name="shared_print"),
    path("text/", text.shared_text, name="shared_text"),
    path("portrait.jpg", portraits.shared_portrait, name="shared_portrait"),
]

urlpatterns = [
    path("", shelf.home, name="home"),
    path("", include("characters.campaigns.urls")),
    path("", include("characters.play.urls")),
    path("", include("characters.content.urls")),
    path("", include("characters.sheets.printing.urls")),
    path("", include("characters.advancement.urls")),
    path("", include("characters.history.urls")),
    path("", include("characters.transfer.urls")),
    path("", include("characters.api.urls")),
    path("bin/", shelf.deleted, name="bin"),
    path("new/<slug:game_id>/", starting.start, name="start"),
    path("characters/<uuid:pk>/", include(one_character)),
    path("shared/<slug:token>/", include(shared)),
]
