"""The HTML page, in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.engine.map.projects import job, many_queues, queues, stream
from tests.support import ROOT, needs, run, write_files

pytestmark = needs("chromium")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def open_map(browser, tmp_path):
    """Whatever a test does, the page may neither fail nor ask for anything."""
    context = browser.new_context(viewport={"width": 1360, "height": 800}, offline=True)
    page, path, complaints = context.new_page(), tmp_path / "map.html", []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or complaints.append(request.url))

    def opened(files=None):
        write_files(tmp_path, files or {})
        assert run("map", "-o", path, folder=ROOT / "examples" if files is None else tmp_path).exit_code == 0
        page.goto(path.as_uri())
        return page

    yield opened
    context.close()
    assert complaints == []


def jobs(page):
    return page.locator("#forest .jobs .name").all_text_contents()


def focused(page):
    return page.evaluate(
        "document.activeElement.title || document.activeElement.id || document.activeElement.textContent"
    )


def test_selecting_a_workload_shows_its_gates_and_findings(open_map):
    page = open_map()
    page.get_by_role("button", name="Job research/train: unadmittable").click()
    assert page.locator(".gates .aside").all_text_contents() == ["passed", "stopped here", "not reached", "not reached"]
    finding = page.locator("#details .finding").text_content()
    assert "quota-exceeded" in finding and "at most 12" in finding and "jobs/train.yaml:23:13" in finding
    page.get_by_role("button", name="Job research/finetune: ok").click()
    assert page.locator(".gates .aside").all_text_contents() == ["passed"] * 4
    assert "borrows 4" in page.locator("#details").text_content()


def test_without_nodes_only_the_last_gate_is_not_judged(open_map):
    page = open_map({"all.yaml": queues() + stream(job())})
    page.get_by_role("button", name="Job team/train: unknown admitted on a100").click()
    assert page.locator(".gates .aside").all_text_contents() == ["passed", "passed", "passed", "not judged"]


def test_a_schedulers_queues_are_counted_and_can_be_filtered_by(open_map):
    queue = "---\napiVersion: scheduling.volcano.sh/v1beta1\nkind: Queue\nmetadata: {name: %s}\nspec: {}\n"
    page = open_map({"all.yaml": queue % "speech" + queue % "vision"})
    assert page.locator("#totals").text_content() == "2 Queues \u00b7 0 workloads"
    page.select_option("#queue", label="Queue vision")
    assert page.locator("#forest .card .name").all_text_contents() == ["vision"]


def test_a_bare_pod_is_applied_first_and_creates_no_pods(open_map):
    page = open_map(
        {"a.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, image: b}]}"}
    )
    page.locator("#forest .jobs .name").click()
    assert page.locator(".gates b").all_text_contents() == ["apply", "admit", "schedule"]


def test_bars_are_as_long_as_their_amounts(open_map):
    row = open_map().locator(".card", has_text="vision/training").locator("tbody", has_text="a100").locator("tr").first
    kept, lendable, borrowable = (part.bounding_box()["width"] for part in row.locator(".bar i").all())
    assert row.locator("td").all_text_contents() == ["", "8", "16"]
    assert kept > 10 and (lendable, borrowable) == pytest.approx((kept, 2 * kept), abs=1)


def test_filters_combine_and_clear(open_map):
    page = open_map()
    page.select_option("#namespace", "vision")
    assert jobs(page) == ["detector", "evaluate"]
    page.select_option("#outcome", "unadmittable")
    assert (jobs(page), page.text_content("#shown")) == (["evaluate"], "1 of 6 workloads")
    page.select_option("#queue", label="ClusterQueue research")
    assert jobs(page) == [] and page.is_visible("#nothing")
    page.select_option("#namespace", "")
    assert jobs(page) == ["train"]
    page.click("#clear")
    page.fill("#search", "FINE")
    assert jobs(page) == ["finetune"]


def test_all_of_it_works_by_keyboard(open_map):
    page = open_map()

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return focused(page)

    assert press("/") == "search"
    assert press("Enter") == "Cohort labs"
    assert press("ArrowLeft") == "Cohort labs" and jobs(page) == ["evaluate"]
    assert press("ArrowRight", *["ArrowDown"] * 6) == "Job research/train"
    assert press("Enter", "Tab") == "Close" and "quota-exceeded" in page.text_content("#details")
    assert press("Escape") == "Job research/train" and "quota-exceeded" not in page.text_content("#details")
    assert press("ArrowLeft") == "LocalQueue research/training"
    assert press("Shift+Tab") == "resource"
    assert press("Tab") == "LocalQueue research/training"
    assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"


def luminance(colour):
    channels = [float(each) / 255 for each in re.findall(r"[\d.]+", colour)[:3]]
    linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels]
    return sum(weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_readable_in_both_themes_and_the_button_swaps_them(open_map, scheme):
    page = open_map()
    page.emulate_media(color_scheme=scheme)
    page.reload()

    def shade(selector, name="color"):
        return luminance(page.locator(selector).first.evaluate(f"element => getComputedStyle(element).{name}"))

    ground = shade(".card", "backgroundColor")
    assert (ground > 0.5) == (scheme == "light")
    for selector in (".card .name", ".card .aside", ".pick.error .name", ".mark.good"):
        darker, lighter = sorted([ground, shade(selector)])
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, selector
    page.click("#theme")
    assert (shade(".card", "backgroundColor") > 0.5) == (scheme == "dark")


def test_among_200_queues_the_broken_one_is_a_click_away_and_nothing_overflows(open_map):
    page = open_map(many_queues(200))
    assert page.locator("#overview button").count() == 200
    overflowing = (
        "[...document.querySelectorAll('main, .card, .name')].filter(e => e.scrollWidth > e.clientWidth).length"
    )
    assert page.evaluate(overflowing) == 0
    page.click("#overview .error")
    assert focused(page) == "ClusterQueue team-013" and "flavor-not-found" in page.text_content("#details")
    assert 0 < page.locator(":focus").bounding_box()["y"] < 800
    page.click("#outcomes .error")
    assert len(jobs(page)) == 31


def test_a_long_list_opens_on_request(open_map):
    page = open_map({"all.yaml": queues() + stream(*(job(f"a{number:02}") for number in range(20)), job("z", 9))})
    assert jobs(page)[-2:] == ["a07", "z"]
    page.get_by_text("and 12 more").click()
    assert len(jobs(page)) == 21 and focused(page) == "Job team/a08"


def test_names_stay_text(open_map):
    odd = "</script><img src=x><!--{{script}}"
    page = open_map({"<b>.yaml": job(odd, queue=odd, namespace=odd)})
    page.click("#forest .jobs .pick")
    assert (
        jobs(page) == [odd] and odd in page.text_content("#details h2") and "<b>.yaml" in page.text_content("#details")
    )
    assert page.locator("img").count() == 0


def test_an_empty_project_says_so(open_map):
    assert open_map({}).text_content("#nothing") == "There is no queue or workload here."
