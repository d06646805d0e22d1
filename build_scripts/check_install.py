"""Installs the wheel, and then the committed source by its git URL, and runs the paper's patient.

uv run python build_scripts/check_install.py
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PATIENT = ["profile", "--battery", "wais-iii", "VC=118", "PO=106", "WM=78", "PS=68", "--json"]

with tempfile.TemporaryDirectory() as outside:
    subprocess.run(
        ["uv", "build", "--quiet", "--wheel", "--out-dir", outside], cwd=ROOT, check=True
    )
    for source in (str(next(Path(outside).glob("*.whl"))), f"git+{ROOT.as_uri()}"):
        run = [
            "uv",
            "tool",
            "run",
            "--quiet",
            "--isolated",
            "--python",
            sys.executable,
            "--from",
            source,
        ]
        result = json.loads(subprocess.check_output([*run, "baserate", *PATIENT], cwd=outside))
        counts = [result[family]["count"] for family in ("low", "pairwise", "deviation")]
        if counts != [1, 4, 2] or round(result["low"]["base_rate"], 1) != 13.2:
            sys.exit(f"Installed from {source}, the paper's patient came out wrong.")
print("The wheel and the git install both give the paper's patient.")
