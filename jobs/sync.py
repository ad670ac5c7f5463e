"""`spark-submit jobs/sync.py RUN TARGET` is `denoise sync`, with the same arguments."""

import sys

from denoise.cli import main

if __name__ == "__main__":
    code = main(["sync", *sys.argv[1:]])
    if code:  # A service that runs this file inside its own Python may take any SystemExit for a failure.
        sys.exit(code)
