"""Arguments in, exit code out. Each command imports what it needs, so that --help answers at once."""

import argparse
import json
import logging
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from denoise import __version__
from denoise.errors import DenoiseError, UsageError

INTERRUPTED = 130

_EXAMPLES = """\
examples:
  denoise sample demo && denoise run demo/crawl --output demo/out
  denoise show demo/out
  denoise explain demo/out https://example.com/story --output why.html

exit codes:
  0 done   1 failed; run it again   2 wrong arguments or settings   3 the result failed a check
  `denoise sync --help` has those of a search index
"""
_RUN_EXAMPLES = """\
examples:
  denoise run crawl/ --output out
  denoise run 'crawl/2027-01-02/*.warc.gz' --output out/2027-01-02 --previous out/2027-01-01
  denoise run pages.parquet --output out --set input.html_column=body --set output.leaves=true
  denoise run --previous out/2027-01-02 --output out/fixed --config denoise.toml --reclean example.com
  spark-submit jobs/run.py s3://bucket/warc.paths.gz --output s3a://bucket/out --config denoise.toml
"""
_EXPORT_EXAMPLES = """\
examples:
  denoise export out/2027-01-09 --output all
  denoise export out/2027-01-09 --since out/2027-01-02 --output week
  spark-submit jobs/export.py s3a://bucket/out --output s3a://bucket/all
"""
_SYNC_EXAMPLES = """\
examples:
  denoise sync out search.db
  denoise sync out https://search.example.com:9200/pages --sections --dry-run
  spark-submit jobs/sync.py s3a://bucket/out https://search.example.com:9200/pages

environment:
  OPENSEARCH_USERNAME   OPENSEARCH_PASSWORD   OPENSEARCH_CA_CERTS (a PEM file)

exit codes:
  the target is   4 unreachable   5 locked   6 full   7 not ours, or of another chain;   8 it refused some documents
"""
_TRAIN_EXAMPLES = """\
examples:
  denoise train mine.parquet --output model.json.gz
  denoise train --crawl crawl/ --set 'sites.example.com.only=["h1", ".story"]' --output model.json.gz
"""


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] == ["search"]:
        # A query may have -word or -1. With a space before it, argparse takes it for no option.
        words[2:] = [word if word == "-h" or word.startswith("--") else re.sub("^-", " -", word) for word in words[2:]]
    args = _parser().parse_args(words)
    # Py4J logs a stack trace for each failure that it also raises.
    logging.basicConfig(handlers=[logging.NullHandler()])
    try:
        args.command(args)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (DenoiseError, OSError) as error:
        from denoise.report.terminal import printable

        print(f"denoise: {printable(str(error))}", file=sys.stderr)
        return error.exit_code if isinstance(error, DenoiseError) else DenoiseError.exit_code
    except KeyboardInterrupt:
        print("denoise: interrupted", file=sys.stderr)
        return INTERRUPTED
    return 0


def _run(args: argparse.Namespace) -> None:
    from denoise.config_loading import load_config

    config = load_config(args.config, [*args.set, *([f"method={args.method}"] if args.method else [])])

    from denoise.report.progress import Progress, closing_summary
    from denoise.spark.job import Job, run_job

    job = Job(args.inputs, args.output, config, args.previous, args.master, args.overwrite, args.reclean)
    with Progress() as progress:
        report = run_job(job, progress)
    print(closing_summary(report))


def _export(args: argparse.Namespace) -> None:
    from denoise.report.progress import export_summary
    from denoise.spark.export import export

    print(export_summary(export(args.run, args.output, args.since, args.master, overwrite=args.overwrite)))


def _sync(args: argparse.Namespace) -> None:
    from denoise.report.progress import Progress
    from denoise.search.target import Request, is_server

    request = Request(args.run, args.target, args.sections, args.dry_run, args.switch_chain)
    with Progress() as progress:
        if is_server(args.target):
            from denoise.spark.sync import sync

            difference = sync(request, args.master, progress)
        else:
            from denoise.search import sqlite_sync

            difference = sqlite_sync.sync(request, progress)
        progress.end()
    print(difference.summary(request))
    difference.require_none_refused()


def _search(args: argparse.Namespace) -> None:
    from denoise.search.query import show
    from denoise.search.target import is_server

    if is_server(args.target):
        from denoise.search.opensearch_search import search
    else:
        from denoise.search.sqlite import search
    hits = search(args.target, " ".join(args.query), args.limit)
    print(show(hits) or "No hits", file=sys.stdout if hits else sys.stderr)


def _explain(args: argparse.Namespace) -> None:
    from denoise.config_loading import other_settings
    from denoise.report.explain_page import explain_url
    from denoise.store.run import StoredRun

    run = StoredRun(args.run)
    explain_url(run, args.url, other_settings(run.config, args.config, args.set), args.output, args.html)
    print(args.output)


def _preview(args: argparse.Namespace) -> None:
    from denoise.config_loading import other_settings
    from denoise.report.preview import preview_site
    from denoise.store.run import StoredRun

    if not (args.config or args.set):
        raise UsageError("name the settings to try, with --set or --config")
    run = StoredRun(args.run)
    preview_site(run, args.site, other_settings(run.config, args.config, args.set), limit=args.limit, full=args.full)


def _evaluate(args: argparse.Namespace) -> None:
    from denoise.evaluation.table import render
    from denoise.spark.downstream import evaluate_run

    result = evaluate_run(args.run, args.gold, beta=args.beta, downstream=args.downstream, master=args.master)
    as_json = json.dumps(result, indent=2, ensure_ascii=False)
    print(as_json if args.json == "-" else render(result))
    if args.json not in (None, "-"):
        Path(args.json).write_text(as_json + "\n", "utf-8")


def _train(args: argparse.Namespace) -> None:
    from denoise.config_loading import load_config
    from denoise.model.training.examples import training_pages
    from denoise.pipeline.labelling import label_pages, with_types
    from denoise.pipeline.resources import Resources
    from denoise.pipeline.teach import teach
    from denoise.report.terminal import printable

    if args.output.is_dir():
        raise UsageError(f"{args.output} is a folder; name a file")
    args.output.parent.mkdir(parents=True, exist_ok=True)
    resources = Resources.load(load_config(args.config, args.set))
    pages = label_pages(args.labelled, args.crawl, resources)
    for warning in pages.warnings:
        print(f"denoise: {printable(warning)}", file=sys.stderr)
    if args.from_scratch:
        from denoise.model.training.fitting import train

        model = train(list(training_pages(with_types(pages.examples, resources))))
    else:
        model = teach(pages.examples, resources)
    args.output.write_bytes(model.to_bytes())
    hosts = [example.host for example in pages.examples if example.gold]
    print(f"Trained on {len(hosts):,} pages of {len(set(hosts)):,} hosts. Use it with --set model.path={args.output}")


def _show(args: argparse.Namespace) -> None:
    from denoise.report.show import show_documents, show_tables

    if args.tables:
        show_tables(args.run, limit=args.limit, match=args.match, full=args.full)
    else:
        show_documents(args.run, limit=args.limit, match=args.match, markdown=args.markdown, full=args.full)


def _status(args: argparse.Namespace) -> None:
    from denoise.store.status import require_success

    require_success(args.run)
    print(f"{args.run} is complete")


def _sample(args: argparse.Namespace) -> None:
    from denoise.demo import write_sample

    folder = Path(args.folder)
    if folder.is_file():
        raise UsageError(f"{folder} is a file; name a folder")
    print(f"{write_sample(folder)} pages in {folder / 'crawl'}, and their labels in {folder / 'labelled.parquet'}")


def _location(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("is empty; is a shell variable unset?")
    return text


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    as_written = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="denoise",
        description="Turn web crawls into clean documents and data tables.",
        epilog=_EXAMPLES,
        formatter_class=as_written,
    )
    parser.add_argument("--version", action="version", version=f"denoise {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(action: Callable[[argparse.Namespace], None], purpose: str, epilog: str) -> Callable[..., object]:
        name = action.__name__.lstrip("_")
        subparser = commands.add_parser(
            name, help=purpose, description=purpose, epilog=epilog, formatter_class=as_written
        )
        subparser.set_defaults(command=action)
        return subparser.add_argument

    master = "Spark's master (default: all local cores)"
    finished_run = "the output of `denoise run`"

    add = command(_run, "clean a crawl", _RUN_EXAMPLES)
    add("inputs", nargs="*", metavar="INPUT", help="WARC, ARC, WACZ or Parquet: a file, folder, glob or list of paths")
    add("-o", "--output", required=True, type=_location, metavar="DIR", help="the folder to write")
    add(
        "--previous", type=_location, metavar="DIR", help="last night's output, whose profiles and index are carried on"
    )
    add("--method", choices=("model", "admj"), help="how lines are chosen (default: model)")
    add("--config", type=_location, metavar="FILE", help="a TOML file of settings")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="one setting; it overrides the file")
    add("--master", metavar="URL", help=master)
    add("--overwrite", action="store_true", help="replace a complete run in DIR, once the new one has succeeded")
    add("--reclean", action="append", default=[], metavar="SITE", help="clean its known URLs again from their archives")

    add = command(_export, "write the current document of every searchable URL", _EXPORT_EXAMPLES)
    add("run", type=_location, metavar="DIR", help=finished_run)
    add("-o", "--output", required=True, type=_location, metavar="DIR", help="the folder to write")
    add("--since", type=_location, metavar="DIR", help="another run: write only the changes from that one to this")
    add("--master", metavar="URL", help=master)
    add("--overwrite", action="store_true", help="replace a complete export")

    target = "a SQLite file, or an OpenSearch index's URL"
    add = command(_sync, "make a search index equal to a run", _SYNC_EXAMPLES)
    add("run", type=_location, metavar="DIR", help=finished_run)
    add("target", type=_location, metavar="TARGET", help=f"{target}; it is made if it does not exist")
    add("--sections", action="store_true", help="index each section by itself, for retrieval by chunks")
    add("--dry-run", action="store_true", help="count the changes, and make none")
    add("--switch-chain", action="store_true", help="accept a run of another chain of nights than the index follows")
    add("--master", metavar="URL", help=f"{master}; only OpenSearch needs Spark")

    add = command(_search, "print the best hits, without copies", "example:\n  denoise search search.db electric ferry")
    add("target", type=_location, metavar="TARGET", help=target)
    add("query", nargs="+", metavar="QUERY", help="words that a hit must all have; none is an operator")
    add("--limit", type=_count, default=10, metavar="N", help="how many to print (default: 10)")

    add = command(_show, "print a few documents or tables", "example:\n  denoise show out --tables --match weather")
    add("run", type=_location, metavar="DIR", help=finished_run)
    add("--tables", action="store_true", help="print tables in place of documents")
    add("--limit", type=_count, default=3, metavar="N", help="how many to print (default: 3)")
    add("--match", metavar="TEXT", help="only those whose URL contains this")
    add("--markdown", action="store_true", help="print the Markdown in place of the text")
    add("--full", action="store_true", help="do not shorten them")

    example = "example:\n  denoise explain out https://example.com/story --output why.html"
    add = command(_explain, "show why each line of a page was kept or dropped", example)
    add("run", type=_location, metavar="DIR", help=finished_run)
    add("url", metavar="URL", help="the page to explain")
    add("-o", "--output", required=True, type=Path, metavar="FILE", help="the HTML file to write")
    add("--html", type=Path, metavar="FILE", help="the page itself, if its archive is gone")
    add("--config", type=_location, metavar="FILE", help="a TOML file of settings, in place of the run's")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="one setting to change")

    example = "example:\n  denoise preview out example.com --set 'sites.example.com.drop=.newsletter'"
    add = command(_preview, "show the lines that other settings would add to a site's pages, and remove", example)
    add("run", type=_location, metavar="DIR", help=finished_run)
    add("site", metavar="SITE", help="a host, or a pattern such as '*.example.com'")
    add("--config", type=_location, metavar="FILE", help="a TOML file of settings, in place of the run's")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="one setting to change")
    add("--limit", type=_count, default=30, metavar="N", help="how many pages to try (default: 30)")
    add("--full", action="store_true", help="print every line, whole")

    example = "example:\n  denoise evaluate demo/out --gold demo/labelled.parquet --json scores.json"
    add = command(_evaluate, "score a run against labelled pages", example)
    add("run", type=_location, metavar="DIR", help=finished_run)
    add("--gold", required=True, type=_location, metavar="FILE", help="Parquet with the columns url, html and gold")
    add("--beta", type=float, default=1.0, help="the weight of recall in the F-measure (default: 1)")
    add("--json", metavar="FILE", help="write the scores as JSON too; - prints them in place of the table")
    add("--no-downstream", dest="downstream", action="store_false", help="skip search, classification and clustering")
    add("--master", metavar="URL", help=master)

    example = "example:\n  spark-submit --deploy-mode cluster ... --output s3a://b/out; denoise status s3a://b/out"
    add = command(_status, "exit with the code of the last run in a folder", example)
    add("run", type=_location, metavar="DIR", help="the run's --output")

    add = command(_train, "teach the model your sites", _TRAIN_EXAMPLES)
    add("labelled", nargs="*", metavar="LABELLED", help="Parquet with the columns url, html and gold")
    add("--crawl", nargs="+", default=[], metavar="INPUT", help="pages for their sites' selectors to label")
    add("-o", "--output", required=True, type=Path, metavar="FILE", help="the model to write")
    add("--config", type=_location, metavar="FILE", help="a TOML file of settings, with the selectors")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="one setting; it overrides the file")
    add("--from-scratch", action="store_true", help="make a new model; this needs hundreds of sites")

    add = command(_sample, "write a small sample crawl", "example:\n  denoise sample demo")
    add("folder", type=_location, metavar="DIR", help="the folder to write")
    return parser
