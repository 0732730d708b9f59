"""A site that changes and fails at random, and remembers all that it has ever shown."""

import asyncio
import copy
import datetime as dt
from collections import defaultdict
from itertools import count

import httpx

from tests.crawl.site import LLMS, Board, Pages

ORIGIN = "https://s.test"
SHELF = "/research/shelf.md"
METRICS = ("Accuracy", "F1", "Top 5", "AP (50)")
APOLOGY = "<!doctype html><html><title>Sorry</title><body>Back soon.</body></html>"


class KilledError(Exception):
    """Ends a run as a kill does: nothing more is committed."""


class RandomSite(Pages):
    def __init__(self, random):
        super().__init__(ORIGIN)
        self.random, self._serial = random, count(1)
        self.page_size, self.next_links = random.choice([2, 3]), random.random() < 0.5
        self.etags = random.random() < 0.5
        self.fault_rate = self.edit_rate = self.kill_rate = 0
        self.versions = defaultdict(list)  # of each view, by slug and metric
        self.withdrawn = set()  # each (slug, result, metric) that has ever left the site
        self._deleted, self._cache, self._served_stale = [], {}, set()
        for _ in range(4):
            self._add_board()
        self._remember()

    def edit(self):
        before = self.facts().keys()
        entry = self.random.choice(list(self.boards.values()))
        action = self.random.random()
        if action < 0.07 and len(self.boards) > 2:
            self._deleted.append(self.boards.pop(entry.slug))
        elif action < 0.17 and self._deleted:
            self.add(self._deleted.pop())
        elif action < 0.2:
            self._add_board()
        else:
            edits = (self._rescore, self._rescore, self._grow, self._shrink, self._change_metrics)
            self.random.choice(edits)(entry)
            entry.updated = self._now()
        self.withdrawn |= before - self.facts().keys()
        self._remember()

    def page(self, target):
        if target not in (LLMS, SHELF):
            return super().page(target)
        links = [f"- [{entry.slug}]({entry.path})\n" for entry in self.boards.values()]
        listed = links[2:] if target == SHELF else [*links[:2], f"- [More]({SHELF})\n"]
        return f"# Site\n\n- [Home]({LLMS})\n" + "".join(listed)

    async def answer(self, request):
        target = request.url.raw_path.decode()
        if self.random.random() < self.kill_rate:
            raise KilledError
        if self.random.random() < self.edit_rate:
            self.edit()
        text = self.page(target)
        for _ in range(self.random.randrange(4)):  # replies overtake each other
            await asyncio.sleep(0)
        if target not in (LLMS, "/robots.txt") and self.random.random() < self.fault_rate:
            return self._fault(target, text)
        if text is None:
            return httpx.Response(404)
        self._cache[target] = text
        etag = f'"{hash(text)}"'
        if request.headers.get("If-None-Match") == etag:
            return httpx.Response(304)
        return httpx.Response(200, text=text, headers={"ETag": etag} if self.etags else {})

    def _fault(self, target, text):
        faults = [httpx.Response(500), httpx.Response(200, html=APOLOGY)]
        if "/sota/" in target and text:
            faults.append(httpx.Response(200, text=text[: len(text) * 3 // 4]))
        if "?" in target:
            faults.append(httpx.Response(404))
        # A view that is stale twice running cannot be told from one with a date of its own.
        if self._cache.get(target, text) != text and target not in self._served_stale:
            self._served_stale.add(target)
            return httpx.Response(200, text=self._cache[target])
        return self.random.choice(faults)

    def _add_board(self):
        entry = Board(f"b{next(self._serial)}", {}, self._now())
        entry.scores = {metric: {} for metric in self.random.sample(METRICS, 2)}
        self._grow(entry)
        self.add(entry)

    def _rescore(self, entry):
        share = self.random.choice([0.2, 1])
        for values in entry.scores.values():
            values |= {result: self._value() for result in values if self.random.random() < share}

    def _grow(self, entry):
        for _ in range(self.random.randint(1, 4)):
            result = f"r{next(self._serial)}"
            for values in entry.scores.values():
                if not values or self.random.random() < 0.8:
                    values[result] = self._value()

    def _shrink(self, entry):
        for values in entry.scores.values():
            for result in self.random.sample(list(values), len(values) // 2):
                del values[result]

    def _change_metrics(self, entry):
        """Drop, add or rename a metric, or choose another default."""
        views = list(entry.scores.items())
        self.random.shuffle(views)
        unused = [metric for metric in METRICS if metric not in entry.scores]
        if unused and self.random.random() < 0.5:
            views.insert(0, (self.random.choice(unused), dict(views[0][1])))
        if len(views) > 1 and self.random.random() < 0.5:
            views.pop()
        entry.scores = dict(views)

    def _value(self):
        return self.random.randrange(5000, 9999) / 100

    def _now(self):
        moment = dt.datetime(2026, 2, 1, tzinfo=dt.UTC) + dt.timedelta(minutes=next(self._serial))
        return f"{moment:%Y-%m-%dT%H:%M}:00.000Z"

    def _remember(self):
        for entry in self.boards.values():
            for metric, values in entry.scores.items():
                self.versions[entry.slug, metric].append(copy.copy(values))
