"""`baserate rates`."""

import argparse

from baserate.cli.options import Options, add_battery_options, take_battery

SUMMARY = "How many healthy people show j or more low scores or large differences."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--all-pairs", action="store_true", help="list every pair and count, however many")
    add("--one-criterion", action="store_true", help="skip the tables that compare criteria")
    add_battery_options(parser)


def keywords(options: Options) -> Options:
    matrix, compare = take_battery(options), not options.pop("one_criterion", False)
    return {"matrix": matrix, "compare_criteria": compare, **options}
