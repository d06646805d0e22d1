"""Made-up files, and a command line for each feature at its usual size and at ten times that."""

import numpy as np
from common import random_battery


def write_matrix(folder, tests, rng):
    matrix, names = random_battery(tests, rng), [f"T{n + 1}" for n in range(tests)]
    rows = [",".join([name, *map(str, row)]) for name, row in zip(names, matrix, strict=True)]
    (path := folder / f"matrix{tests}.csv").write_text("\n".join([",".join(["", *names]), *rows]))
    return path, matrix


def write_people(path, names, values):
    """Negative values are left blank."""
    rows = (
        f"P{at}," + ",".join(str(v) if v >= 0 else "" for v in row)
        for at, row in enumerate(values.tolist())
    )
    path.write_text("\n".join([",".join(["id", *names]), *rows]))
    return path


def profile_command(folder, tests, rng):
    scores = [f"T{n + 1}={score}" for n, score in enumerate(rng.integers(25, 66, tests))]
    return ["profile", "--matrix", write_matrix(folder, tests, rng)[0], "--metric", "t", *scores]


def features(folder, rng):
    """(what, tests in the baseline, command)"""

    def occasions(count):
        return [
            word
            for n in range(count)
            for word in (
                "--on",
                f"{2000 + n}-01-01",
                *(f"{s}={rng.integers(22)}" for s in ("depression", "anxiety", "stress")),
            )
        ]

    def answers(people):
        names = [f"dass{n + 1}" for n in range(21)]
        return write_people(
            folder / f"answers{people}.csv", names, rng.integers(4, size=(people, 21))
        )

    path, matrix = write_matrix(folder, 20, rng)

    def study(people, missing):
        scores = rng.multivariate_normal(np.full(20, 48), 100 * matrix, people).round().astype(int)
        scores[rng.random(scores.shape) < missing] = -1
        table = write_people(
            folder / f"people{people}-{missing}.csv", [f"T{n + 1}" for n in range(20)], scores
        )
        return [
            "study",
            "--matrix",
            path,
            "--metric",
            "t",
            "--criterion",
            "1sd",
            "--at-least",
            "3",
            "--scores",
            table,
        ]

    for tests in (4, 40):
        yield f"Profile, {tests} tests", tests, profile_command(folder, tests, rng)
    for tests in (10, 100):
        yield (
            f"Base rates, {tests} tests, ten criteria",
            tests,
            ["rates", "--matrix", write_matrix(folder, tests, rng)[0]],
        )
    for count in (6, 60):
        yield f"Mood, {count} occasions", 4, ["mood", "dass-21", *occasions(count)]
    for people in (1000, 100_000):
        yield f"Mood, {people:,} people", 4, ["mood", "dass-21", "--scores", answers(people)]
    for total in (100, 1000):
        rates = [f"{round(share * total)}/{total}" for share in (0.8, 0.2, rng.uniform(0.4, 0.6))]
        yield (
            f"Predictive value, counts of {total:,}",
            4,
            [
                "predict",
                "--sensitivity",
                rates[0],
                "--false-positive-rate",
                rates[1],
                "--positive-rate",
                rates[2],
            ],
        )
    for people in (120, 100_000):
        for missing in (0, 0.05):
            yield f"Study, {people:,} people, {missing:.0%} missing", 20, study(people, missing)
