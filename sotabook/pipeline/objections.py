"""Whether a reply with status 200 is the page that was asked for."""

from sotabook.archive.queue import Task
from sotabook.records import Page


def objection(task: Task, page: Page, earlier_kind: str | None) -> str | None:
    if task.role == "view":
        return _view_objection(task, page)
    if page.boards:
        return None
    found = "an HTML page" if page.is_html else "a page"
    found += f' titled "{page.title[:80]}"' if page.title else ""
    if earlier_kind == "leaderboard" or (task.role == "board" and page.kind != "index"):
        return f"expected a leaderboard, and got {found} without one"
    if page.is_html and task.url.partition("?")[0].endswith((".md", ".txt")):
        return f"expected Markdown, and got {found}"
    if earlier_kind in ("index", "paper") and page.kind == "other":
        return f"expected the {earlier_kind} that was here, and got {found}"
    number = page.pagination.number if page.pagination else None
    if task.is_guess and number != task.page:
        return _wrong_page(task, number)
    return None


def _view_objection(task: Task, page: Page) -> str | None:
    board = page.boards[0] if page.boards else None
    if board is None or board.view is None:
        return (
            f"expected a benchmark's page, and got {'an HTML' if page.is_html else 'another'} page"
        )
    if board.slug != task.slug:
        return f"asked for {task.slug}, and got {board.slug}"
    if board.view.metric != task.metric:
        return f"asked for the metric {task.metric}, and got {board.view.metric}"
    return _wrong_page(task, board.view.page) if board.view.page != task.page else None


def _wrong_page(task: Task, number: int | None) -> str:
    guessed = "; no link names that page, so its address was a guess" if task.is_guess else ""
    got = f"page {number}" if number else "one without a number"
    return f"asked for page {task.page}, and got {got}{guessed}"
