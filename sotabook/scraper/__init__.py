"""Fetching: robots.txt, pacing, retries, the queue and the crawl loop."""
