"""`baserate profile`."""

import argparse

from baserate.cli.options import Options, add_battery_options, by_name, take_battery
from baserate.errors import InputError

SUMMARY = "How unusual a patient's low scores and differences are."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pairs", nargs="*", metavar="TEST=SCORE", help='such as VC=118, or "Naming=<1"')
    add("--scores", metavar="FILE", help="a table of test names and scores, in place of those")
    add("--differences", choices=("deviation", "pairwise", "both"), help="default: deviation")
    add("--all-pairs", action="store_true", help="list every difference, not only abnormal ones")
    add("--no-labels", action="store_false", dest="labels", help="leave out the AACN labels")
    add("--ability", metavar="INDEX", help="an independent estimate of earlier ability")
    add("--ability-correlation", metavar="R[,R...]", help="one value, or one for each test")
    add_battery_options(parser)


def keywords(options: Options) -> Options:
    battery, scores = take_battery(options), by_name(options.pop("pairs", ()), "VC=118")
    if scores and "scores" in options:
        raise InputError("Give the scores as TEST=SCORE or in a file, not both.")
    return {"battery": battery, "scores": scores, **options}
