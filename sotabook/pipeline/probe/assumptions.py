"""What a crawl assumes about a site, each with the check that tests it."""

from collections.abc import Callable
from functools import partial

from sotabook.pipeline.probe import site_checks as site
from sotabook.pipeline.probe import text_checks as text
from sotabook.pipeline.probe import view_checks as views
from sotabook.pipeline.probe.survey import Survey
from sotabook.pipeline.probe.verdicts import Verdict

# The check's name, the claim, and the function that judges it.
ASSUMPTIONS: tuple[tuple[str, str, Callable[[Survey], Verdict]], ...] = (
    ("robots", "robots.txt allows what a crawl needs", site.robots_allows),
    ("index", "The start URL's links lead to leaderboards", site.index_leads_to_boards),
    ("index-pages", "An index's next page can be reached", site.index_pages),
    ("pages", "Every linked page answers with what it should", site.pages_answer),
    ("board-layout", "A board is Markdown in the known layout", text.board_layout),
    ("board-pages", "A board's next page can be reached", views.board_pages),
    ("escapes", "Backslashes in text are CommonMark escapes", text.escapes),
    ("configurations", "A configuration is a JSON object", text.configurations),
    ("lower-is-better", "A metric can say `Lower is better`", text.lower_is_better),
    ("units", "Values are numbers, also in units other than PERCENT", text.units),
    ("dates", "Dates are ISO dates, timestamps or months", text.dates),
    ("partial-counts", "`100 of 350` means that more pages follow", text.partial_counts),
    ("coverage", "A board states its coverage", text.coverage),
    ("metric-views", "Each metric's link gives that metric's view", views.metric_views),
    ("views-leave-out", "A view leaves out results without its metric", views.views_leave_out),
    ("result-ids", "A result has one ID in all views", views.result_ids_agree),
    ("one-update-time", "A board's views share one `Data updated`", views.one_update_time),
    ("update-time-moves", "`Data updated` moves when any view changes", views.update_time_moves),
    ("html-form", "A board's HTML page embeds the same scores", views.html_form),
    ("html-result-ids", "The HTML page has the same Result IDs", views.html_result_ids),
    ("paper-page", "A paper's page gives its title", site.paper_page),
    ("paper-ids", "A paper's page gives its arXiv ID or DOI", site.paper_identifiers),
    ("task-page", "A task's page can be read", partial(site.record_page, "task")),
    ("dataset-page", "A dataset's page can be read", partial(site.record_page, "dataset")),
    ("conditional-requests", "An unchanged page answers 304", site.conditional_requests),
    ("rate-limit", "The site accepts this pace", site.rate_limit),
)
