"""The page, in a real browser."""

import io

import fixtures
import pytest
import tiny
from playwright.sync_api import expect
from tiny import TEXT

import tacitly
from tacitly import Document
from tacitly.views.page import write_page

HOSTILE = "</script><img src=x onerror=alert(1)><!--<script> \x1b[31m"


@pytest.fixture
def show(browser):
    """Open documents or HTML. Any script error, dialog or request fails the test."""
    trouble = []

    def show(*documents, html=None, **device):
        page = browser.new_page(**device)
        for event in ("pageerror", "dialog", "request"):
            page.on(event, lambda each: trouble.append(each))
        write_page(documents, written := io.StringIO())
        page.set_content(html or written.getvalue())
        return page

    yield show
    assert trouble == []


def lit(page):
    return ["".join(page.locator(f"main .{a}").all_text_contents()) for a in ("arg1", "arg2")]


def test_hovering_lights_both_arguments_even_after_an_emoji(show, parser):
    page = show(parser(f"😀😀\n\n{TEXT}"))
    page.get_by_role("button", name="Implicit, Comparison.Contrast").hover()
    assert lit(page) == ["Fog covered the bay.", "The others were on time."]
    expect(page.locator("#detail")).to_contain_text("% confidence")
    page.locator("main .written").hover()
    assert lit(page) == ["The crew went home", "the wind rose."]
    page.locator("h1").hover()
    assert lit(page) == ["", ""]


def test_it_works_by_keyboard(show, parser):
    page = show(parser(TEXT))
    page.locator("#graphs").focus()
    for key in ("Tab", "ArrowRight", "Tab"):
        page.keyboard.press(key)
    assert lit(page) == ["The others were on time.", "Night fell."]
    page.keyboard.press("Escape")
    expect(page.locator("#detail")).to_be_hidden()


def test_filters_hide_relations_and_change_the_mix(show, parser):
    page = show(parser(TEXT))
    expect(page.locator(".counts")).to_contain_text("Contingency 2")
    page.get_by_role("checkbox", name="Explicit").uncheck()
    page.get_by_role("checkbox", name="Temporal").uncheck()
    assert page.locator(".mark:visible").all_inner_texts() == ["because", "but", "and", "EntRel"]
    expect(page.locator(".counts")).to_contain_text("Contingency 1")
    expect(page.locator("main .written")).to_have_count(0)


def test_the_authors_words_are_all_there_and_markup_stays_text(show, parser):
    text = f"# A\n\n{HOSTILE} {TEXT}\n\n```\n<b>code</b>\n```"
    page = show(parser({"id": HOSTILE, "text": text, "warnings": [HOSTILE]}))
    assert page.locator("h2").text_content() == page.locator(".warning").text_content() == HOSTILE
    shown = "".join(page.locator("[data-at]").all_text_contents())
    assert "".join(shown.split()) == "".join(text.split())
    expect(page.locator("img, b")).to_have_count(0)


def test_the_graph_names_the_words_behind_its_edges(show, parser):
    page = show(parser("Ann bought a car. Rain fell. She drove the automobile home."))
    page.get_by_role("checkbox", name="Association graphs").check()
    expect(page.locator("figure circle")).to_have_count(3)
    expect(page.locator("path.adjacency")).to_have_count(2)
    expect(page.locator("li.lexical")).to_contain_text("1 and 3, lexical: car – automobile")
    expect(page.locator("li.coreference")).to_contain_text("1 and 3, coreference: she")


def test_a_grn_model_shows_its_relevance_matrix(show, run, files, tiny_corpus, tmp_path):
    settings = tiny.settings("grn", files)
    model = tacitly.train("grn", tiny_corpus, tmp_path / "m", settings=settings, max_steps=1)
    text = fixtures.write(tmp_path / "a.txt", "Night fell. Fog covered the bay.")
    assert run("parse", text, "--model", model, "--output", tmp_path / "a.html").code == 0
    page = show(html=(tmp_path / "a.html").read_text())
    page.locator(".mark").click()
    assert page.locator(".heat tbody th").all_inner_texts() == ["Night", "fell", "."]
    expect(page.locator(".heat tbody td")).to_have_count(3 * 5)


def test_it_fits_a_phone_in_the_dark(show, parser):
    phone = {"viewport": {"width": 340, "height": 640}, "has_touch": True, "color_scheme": "dark"}
    page = show(parser({"id": "x" * 200, "text": f"{TEXT} {'y' * 200}"}), **phone)
    page.get_by_role("checkbox", name="Association graphs").tap()
    page.locator(".mark").first.tap()
    assert lit(page)[1] == "Fog covered the bay."
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 23, 26)")


def test_a_notebook_draws_the_same(show, parser):
    page = show(html=parser(TEXT)._repr_html_())
    expect(page.frame_locator("iframe").locator(".mark")).to_have_count(6)


def test_a_text_of_100_000_words_opens_and_responds(show):
    sentence = "The ferry left late on that day because fog fell. "
    pieces = [(n * len(sentence), (n + 1) * len(sentence) - 1) for n in range(10_000)]
    document = Document(
        text=sentence * 10_000,
        sentences=pieces,
        paragraphs=[(pieces[n][0], pieces[n + 4][1]) for n in range(0, 10_000, 5)],
        relations=[
            {"arg1": [pieces[n - 1]], "arg2": [pieces[n]], "sense": "Reason"}
            for n in range(1, 10_000)
        ],
    )
    page = show(document)
    page.locator(".mark").last.focus()
    assert lit(page) == [sentence.strip()] * 2
    page.locator("[value=Contingency]").uncheck()
    expect(page.locator(".counts")).to_have_text("No relations to show.")
