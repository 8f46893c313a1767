"""What a new learner does with a mouse."""

import re

import nbformat
from playwright.sync_api import expect

LESSON_TIMEOUT = 400_000


def notebook(page):
    return page.locator(".jp-NotebookPanel")


def wait_until_ready(page):
    """Cells appear a few at a time, and Run All does nothing until the kernel has connected."""
    expect(notebook(page).locator("h2", has_text="Recap")).to_be_attached()
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Python 3 (ipykernel) | Idle")


def scroll_to(page, line):
    """JupyterLab draws a cell's editor only once it is in view."""
    for cell in notebook(page).locator(".jp-Cell").all():
        if line.count():
            break
        cell.scroll_into_view_if_needed()
    line.scroll_into_view_if_needed()


def run_all(page):
    wait_until_ready(page)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
    # The saved outputs are numbered too, so see the last cell queue before waiting for its number.
    # The folded checks come after it, and show no number.
    prompt = notebook(page).locator(".jp-CodeCell .jp-InputArea-prompt").last
    expect(prompt).to_have_text("[*]:")
    expect(prompt).not_to_have_text("[*]:", timeout=LESSON_TIMEOUT)
    wait_until_ready(page)
    expect(
        notebook(page).locator("[data-mime-type$='stderr'], [data-mime-type$='error']")
    ).to_have_count(0)
    expect(prompt).to_have_text(re.compile(r"\[\d+\]:"))


def test_lesson_00_opens_runs_and_leads_to_lesson_01(page, lab_url):
    page.goto(lab_url())
    expect(notebook(page).locator("h1")).to_contain_text("Start here")
    run_all(page)
    expect(notebook(page)).to_contain_text("The install works")
    notebook(page).get_by_role("link", name="Factorization in a spreadsheet").click()
    expect(page.get_by_role("heading", name="01 · Factorization in a spreadsheet")).to_be_visible()


def test_a_changed_setting_runs_to_the_end_and_is_there_on_reopening(page, lab_url, course):
    page.goto(lab_url())
    wait_until_ready(page)
    # Without 3 among the choices, the lesson's own check would fail.
    line = notebook(page).locator(".cm-line", has_text="for penalty in [")
    scroll_to(page, line)
    line.click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.insert_text("for penalty in [20, 777]:")
    run_all(page)
    page.keyboard.press("ControlOrMeta+s")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)

    saved = nbformat.read(course / "notebooks" / "00_start_here.ipynb", as_version=4)
    *_, last = code = [cell for cell in saved.cells if cell.cell_type == "code"]
    assert last.execution_count == len(code) and not last.outputs
    page.goto(lab_url("lab/tree/notebooks/00_start_here.ipynb"))
    wait_until_ready(page)
    scroll_to(page, line)
    expect(line).to_have_text("for penalty in [20, 777]:")
    expect(notebook(page).get_by_text("lesson.under_test")).to_have_count(0)


def test_a_slider_in_lesson_05_redraws_the_path(page, lab_url):
    page.goto(lab_url("lab/tree/notebooks/05_optimizers.ipynb"))
    run_all(page)
    picture = notebook(page).locator("img.widget-image")
    picture.scroll_into_view_if_needed()
    before = picture.screenshot()
    source = picture.get_attribute("src")
    notebook(page).locator(".noUi-base").first.click(position={"x": 10, "y": 2})
    expect(picture).not_to_have_attribute("src", source)
    assert picture.screenshot() != before


def test_rating_films_in_lesson_10_changes_the_picks(page, lab_url, course):
    page.goto(lab_url("lab/tree/notebooks/10_recommend_for_you.ipynb"))
    run_all(page)
    picks = notebook(page).locator(".course-picks")
    search = notebook(page).get_by_placeholder("Search for a film")
    rows = notebook(page).locator(".widget-hbox:has(.widget-toggle-buttons)")
    search.scroll_into_view_if_needed()
    for title in ["Toy Story (1995)", "The Lion King (1994)", "Aladdin (1992)"]:
        before = picks.text_content()
        search.fill(title)
        expect(rows.first).to_contain_text(title)
        rows.first.get_by_role("button", name="5", exact=True).click()
        expect(picks).not_to_have_text(before)
    page.set_viewport_size({"width": 1280, "height": 800})
    first, last = (rows.first.get_by_role("button").nth(n).bounding_box() for n in (0, -1))
    assert first["y"] == last["y"]
    assert picks.locator("tr").nth(5).bounding_box()["y"] - search.bounding_box()["y"] < 450
    expect(picks).to_contain_text("Beauty and the Beast")
    assert (course / "my_work" / "my_ratings.json").is_file()
