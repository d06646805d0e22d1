import sys

from baserate.cli.main import main

sys.exit(main())
