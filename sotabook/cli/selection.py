"""The options that narrow an export or a report to some benchmarks."""

import click

from sotabook.cli.options import option_group

# The parameters of `analysis.selection.selected_benchmarks`.
benchmark_filters = option_group(
    click.option(
        "--benchmark",
        "benchmarks",
        multiple=True,
        metavar="NAME",
        help="Take this benchmark: an ID, slug, URL or part of a title. May be repeated.",
    ),
    click.option(
        "--include",
        multiple=True,
        metavar="GLOB",
        help="Take the benchmarks whose slug matches. May be repeated.",
    ),
    click.option(
        "--exclude",
        multiple=True,
        metavar="GLOB",
        help="Leave out the benchmarks whose slug matches. May be repeated.",
    ),
    click.option(
        "--source",
        "sources",
        multiple=True,
        metavar="HOST",
        help="Leave out the benchmarks of every other source. May be repeated.",
    ),
)
