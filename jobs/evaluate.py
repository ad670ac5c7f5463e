"""`spark-submit jobs/evaluate.py DIR --gold FILE` is `denoise evaluate`, with the same arguments."""

import sys

from denoise.cli import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]]))
