"""Train a model from labelled pages. The same pages give the same model.

    python scripts/train.py LABELLED.parquet... --output model.json.gz

Each file needs the columns `url`, `html` and `gold`. Name the result in the setting `model.path`.
"""

import argparse
import sys
from pathlib import Path

from denoise.errors import DenoiseError
from denoise.model.training.examples import read_examples, training_batches
from denoise.model.training.fitting import train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", nargs="+")
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    try:
        examples = read_examples(arguments.labelled)
        arguments.output.write_bytes(train(list(training_batches(examples))).to_bytes())
    except DenoiseError as error:
        sys.exit(f"train.py: {error}")
    print(f"Trained on {sum(bool(example.gold) for example in examples):,} labelled pages: {arguments.output}")


if __name__ == "__main__":
    main()
