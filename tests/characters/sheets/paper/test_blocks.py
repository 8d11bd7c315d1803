import pytest

from characters.sheets.paper import Paper, Printed
from characters.sheets.paper.blocks import markdown, plain_text
from tests.characters.sheets.paper.samples import small


def test_a_plain_block_has_the_numbers():
    block = plain_text(Printed(small("psi-morphs")))
    assert block.startswith("Gentlepaw\nPsi Morphs · ")
    assert "\nPools: Hit points 25; Psi Atom FP 36; Psi Energy FP 66\n" in block


def test_a_scores_modifier_follows_it_in_parentheses():
    assert "Strength 10 (+3); Agility 14 (+4)" in plain_text(Printed(small("cradle")))


def test_a_markdown_block_has_a_heading_labels_and_lists():
    block = markdown(Printed(small("ail")))
    assert block.startswith("## Ione Marsh\n\n")
    assert "\n\n**Quirks:**\n- Test Habit 0 (Custom)\n\n" in block


@pytest.mark.parametrize("write", [plain_text, markdown])
def test_stories_and_secrets_are_given_only_on_request(write):
    printed = Printed(small("ail", story="Raised by gulls", secrets="Is the heir"))
    assert "gulls" not in write(printed)
    assert "gulls" in write(printed, Paper())
    assert "heir" not in write(printed, Paper())
    assert "heir" in write(printed, Paper(secrets=True))


def test_an_illegal_character_is_called_a_draft():
    assert "Draft, not yet legal" in plain_text(Printed(small("cradle", age=20)))


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("*a* _b_ `c` ~~d~~ ||e||", r"\*a\* \_b\_ \`c\` \~\~d\~\~ \|\|e\|\|"),
        ("![a](b) <i>&amp;", r"!\[a\](b) \<i\>\&amp;"),
        ("# a", r"\# a"),
        ("> a", r"\> a"),
        ("---", r"\---"),
        ("+ a", r"\+ a"),
        ("12. a (+2)", r"12\. a (+2)"),
        ("    code", "code"),
        ("a\\", "a\\\\"),
        ("https://a.example www.a.example @all", r"https\://a.example www\.a.example \@all"),
        ("a\x1b[31m", r"a \[31m"),
    ],
)
def test_users_text_stays_text_in_markdown(typed, written):
    assert f"\n\nFirst\n\n{written}\n" in markdown(Printed(small("ail", story=f"First\n{typed}")), Paper())
