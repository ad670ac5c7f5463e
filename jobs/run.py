"""`spark-submit jobs/run.py INPUT... --output DIR` is `denoise run`, with the same arguments."""

import sys

from denoise.cli import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
