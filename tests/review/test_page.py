"""The review page in real Chromium."""

import shutil
from importlib.util import find_spec

import pytest

import rxnsdk
from tests.support import AMIDE, needs, planned

QUIET = [
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-quic", "--no-first-run",
]  # fmt: skip


@pytest.fixture(scope="module")
def browser():
    needs(find_spec("playwright") and shutil.which("chromium"), "playwright, and chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def opened(browser, tmp_path):
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", errors.append)

    def open_(subject):
        rxnsdk.report(subject).save(tmp_path / "review.html")
        page.goto((tmp_path / "review.html").as_uri())
        return page

    yield open_
    page.close()
    assert [url for url in requests if not url.startswith("data:")] == [
        (tmp_path / "review.html").as_uri()
    ]
    assert not errors


def lit_words(page):
    return "".join(page.locator(".text .lit").all_inner_texts())


def test_words_light_their_step_and_its_commands(opened):
    page = opened(planned(AMIDE))
    page.locator(".text .words", has_text="60 µL").click()
    (step,) = page.locator(".step.lit").all()
    assert "Add benzylamine" in step.inner_text()
    assert "transfer 60 µL" in step.locator(".commands li").inner_text()


def test_a_step_lights_its_words(opened):
    page = opened(planned(AMIDE))
    page.locator(".step", has_text="Shake the reactor").click()
    assert "stirred at 40 °C for 2 h" in lit_words(page)


def test_the_keyboard_walks_the_steps(opened):
    page = opened(planned(AMIDE))
    page.locator(".step", has_text="Add N,N-diisopropylethylamine").focus()
    page.keyboard.press("Enter")
    assert "174 µL" in lit_words(page)
    page.keyboard.press("ArrowDown")
    assert "10 min" in lit_words(page)
    page.keyboard.press("Escape")
    assert page.locator(".lit").count() == 0


def test_findings_come_first_and_unread_words_stand_out(opened):
    page = opened(planned("Water (1 mL) was added. Phenol was added. It was lyophilized."))
    assert page.locator("main section").first.get_attribute("id") == "findings"
    assert "no amount of Phenol" in page.locator(".finding.error").inner_text()
    assert "lyophilized" in "".join(page.locator(".text .unread").all_inner_texts())
    assert page.locator(".step.blocked").count() == 1


def test_markup_in_the_text_or_the_table_stays_text(opened):
    markup = "</script><img src=x onerror=document.title='broken'>"
    plan = planned(f"{{amine}} (1 mL) was added. {markup}", vary={"amine": [markup, "morpholine"]})
    page = opened(plan)
    assert markup in page.locator(".text").inner_text()
    assert page.locator("img[src=x]").count() == 0
    assert "broken" not in page.title()


def test_values_show_themselves_in_a_notebook_and_in_print():
    plan = planned(AMIDE)
    for value in (plan.reactions[0].procedure, plan, rxnsdk.simulate(plan)):
        assert value._repr_html_().startswith("<iframe")
        assert "benzylamine" in str(value)
