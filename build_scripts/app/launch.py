"""What the stand-alone app runs."""

import os
import sys

from platformdirs import user_cache_dir

from baserate.cli.main import main

# PyInstaller gives matplotlib a new folder each time, and so a new search of every font.
os.environ["MPLCONFIGDIR"] = user_cache_dir("Baserate", appauthor=False)
sys.exit(main())
