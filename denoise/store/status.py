"""How a run ended, read from its folder, for schedulers that never get the driver's exit code."""

import json

from pyarrow.fs import FileType

from denoise.crawl.storage import filesystem_of
from denoise.errors import DenoiseError, UsageError
from denoise.store.layout import SUCCESS, WORK

# Both lie in WORK, which a run deletes when it has succeeded.
STATE = "run.json"
FAILURE = "failure.json"


def require_success(uri: str) -> None:
    """Raise an error with the exit code and message of the last run in this folder, unless it succeeded."""
    filesystem, path = filesystem_of(uri)
    names = [f"{path}/{name}" for name in (f"{WORK}/{FAILURE}", f"{WORK}/{STATE}", SUCCESS)]
    has_failed, has_begun, is_complete = (info.type == FileType.File for info in filesystem.get_file_info(names))
    if has_failed:
        with filesystem.open_input_stream(names[0]) as file:
            failure = json.loads(file.read())
        error = DenoiseError(failure["message"])
        error.exit_code = failure["exit_code"]
        raise error
    if has_begun:
        raise DenoiseError(f"the run in {uri} has not finished: it is still going, or it was killed")
    if not is_complete:
        raise UsageError(f"no run has begun in {uri}; the driver's log says why")
