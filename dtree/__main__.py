"""`python -m dtree` is the `dtree` command."""

import sys

from dtree.cli import main

if __name__ == "__main__":
    sys.exit(main())
