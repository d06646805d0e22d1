"""`baserate predict`."""

import argparse

from baserate.cli.options import Options

SUMMARY = "What a positive or negative result is worth in your clinic."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("rates, each as 60%, 0.6 or 60/100").add_argument
    for option, words in (
        ("--sensitivity", "of those with the condition, how many test positive"),
        ("--false-positive-rate", "of those without it, how many test positive"),
        ("--specificity", "in place of the false-positive rate"),
        ("--base-rate", "how common the condition is; or table, for the 2x2 table's own share"),
        ("--positive-rate", "the share of your clinic who test positive, to estimate that"),
    ):
        add(option, metavar="RATE", help=words)
    add("--rule", help="the counting rule, if the false-positive rate is its healthy base rate")
    add = parser.add_argument_group("or the test's accuracy as a 2x2 table").add_argument
    for option in (
        "--true-positives",
        "--false-negatives",
        "--false-positives",
        "--true-negatives",
    ):
        add(option, metavar="N")


def keywords(options: Options) -> Options:
    return options
