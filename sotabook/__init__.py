"""Turn benchmark leaderboard pages into Parquet that you can trust."""

from sotabook.version import __version__

__all__ = ["__version__"]
