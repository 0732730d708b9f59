"""Reading a report's pages in Chromium as a visitor sees them."""

from sotabook.analysis.report.rendering import board_file

# Without these, Chromium calls home at every start.
OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def open_board(page, report, slug, source="a.test"):
    page.goto((report / board_file(f"{source}/{slug}")).as_uri())


def choose(page, control, option):
    page.get_by_role("combobox", name=control, exact=True).select_option(label=option)


def sort_by(page, header):
    page.locator("thead").get_by_role("button", name=header, exact=True).click()


def names(page):
    return page.locator("tbody th .name").all_inner_texts()


def column(page, header):
    position = page.locator("thead button").all_inner_texts().index(header) + 1
    return page.locator(f"tbody tr > :nth-child({position})").all_inner_texts()


def chart(page, expression):
    """Evaluates `expression` on `chart`, the Chart.js object that is on the screen."""
    return page.locator("canvas").evaluate(
        f"(canvas) => {{ const chart = Chart.getChart(canvas); return {expression}; }}"
    )


def series(page):
    """The points of each drawn series, under its label."""
    sets = "chart.data.datasets.map((set) => [set.label ?? null, set.data.map((p) => [p.x, p.y])])"
    return dict(chart(page, sets))


def bars(page):
    return chart(page, "chart.data.datasets[0].data.map((bar) => bar.x)")


def notes(page):
    return page.locator("figcaption .notes").inner_text()
