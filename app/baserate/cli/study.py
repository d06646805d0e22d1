"""`baserate study`."""

import argparse

from baserate.cli.options import Options, add_battery_options, by_name, names, take_battery

SUMMARY = "Whether more of a sample are impaired than chance gives."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--at-least", metavar="J", help="how many low scores count as impaired")
    add("--impaired", metavar="X/N", help="how many met that rule, such as 48/120")
    add("--scores", metavar="FILE", help="or a spreadsheet with a row for each person")
    add("--scores-sheet", metavar="NAME", help="its sheet, if that is not the one of --sheet")
    add("--column", action="append", metavar="TEST=COLUMN", help="where their names differ")
    add("--missing", metavar="CODES", help="codes for a missing score, such as 999,-99")
    add("--plan", action="store_true", help="show the false-positive rate of every rule")
    add("--limit", metavar="PERCENT", help="the highest acceptable such rate (default: 5)")
    add = parser.add_argument_group("norms from your own controls").add_argument
    add("--group-column", metavar="NAME", help="the column of --scores that names the groups")
    add("--controls", metavar="LABEL", help="what that column holds for the controls")
    add("--controls-file", metavar="FILE", help="or the controls, in a second file")
    add("--controls-sheet", metavar="NAME", help="its sheet, if that is not the one of --sheet")
    add("--test-columns", action="append", metavar="A,B,C", help="the columns that are tests")
    add("--clinical-reference", action="store_true", help="that group is clinical, not healthy")
    add_battery_options(parser)


def keywords(options: Options) -> Options:
    own_norms = bool({"group_column", "controls", "controls_file"} & options.keys())
    battery = take_battery(options, required=not own_norms)
    options["columns"] = by_name(options.pop("column", ()), "VCI=verbal")
    options["test_columns"] = names(options.get("test_columns", ()))
    return {"battery": battery, **options}
