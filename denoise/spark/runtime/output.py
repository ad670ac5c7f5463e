"""The output folder's life: claim it, record the finished stages, and publish the result."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from py4j.protocol import Py4JError

from denoise.errors import DenoiseError, UsageError
from denoise.spark.runtime.folder import Folder
from denoise.spark.runtime.lock import PREFIX, Lock
from denoise.spark.runtime.session import cause_of
from denoise.store.layout import FORMAT_FILE, RESULTS, SUCCESS, WORK
from denoise.store.status import FAILURE, STATE

_NEXT = "next"


class Claim:
    """A claimed folder. Stages write what is passed on to `work`, and what users read to `results`."""

    def __init__(self, root: Folder, lock: Lock, fingerprint: str) -> None:
        self._root = root
        self._lock = lock
        self.work = root.child(WORK)
        complete = root.has(SUCCESS)
        self._state: dict[str, Any] = self.work.read_json(STATE) or {}
        if self._state.get("fingerprint") != fingerprint or (complete and self._state["publishing"]):
            self._start_again(fingerprint, complete)
        self.work.delete(FAILURE)
        # A complete output stays readable until its replacement is ready.
        self.results = self.work.child(_NEXT) if self._state["replacing"] else root
        self.run_id: str = self._state["run_id"]

    def finished(self, stage: str) -> dict[str, Any] | None:
        """What `finish` was told about this stage, by this run or by a dead one with the same fingerprint."""
        record: dict[str, Any] | None = self._state["stages"].get(stage)
        return record

    def finish(self, stage: str, record: dict[str, Any]) -> None:
        self._state["stages"][stage] = record
        self._save()

    def publish(self) -> None:
        """Each step can be repeated, so that a run that dies here is finished by the same command."""
        self._lock.confirm()
        if not self._state["publishing"]:
            if self._state["replacing"]:
                self._root.delete(SUCCESS)
                self._delete_results()
            self._state["publishing"] = True
            self._save()
        if self._state["replacing"]:
            for name in self.results.entries():
                self._root.move(f"{WORK}/{_NEXT}/{name}", name)
        self._root.write_text(SUCCESS, "")
        self._root.delete(WORK)

    def record_failure(self, error: Exception) -> None:
        """Leave word for `denoise status`, unless it is the JVM, the storage or the lock that was lost."""
        failure = error if isinstance(error, DenoiseError) else DenoiseError(cause_of(error))
        with suppress(Py4JError, ConnectionError, DenoiseError):
            self._lock.confirm()
            self.work.write_json(FAILURE, {"exit_code": failure.exit_code, "message": str(failure)})

    def _start_again(self, fingerprint: str, complete: bool) -> None:
        # The state goes first, so that it never speaks of a stage whose files are gone.
        self._state = {"fingerprint": fingerprint, "replacing": complete, "publishing": False, "stages": {}}
        self._state["run_id"] = uuid.uuid4().hex
        self._save()
        for name in self.work.entries():
            if name != STATE and not name.startswith(PREFIX):
                self.work.delete(name)
        if not complete:
            self._delete_results()

    def _delete_results(self) -> None:
        for name in self._root.entries().keys() & RESULTS:
            self._root.delete(name)

    def _save(self) -> None:
        self._lock.confirm()
        self.work.write_json(STATE, self._state)


@contextmanager
def claim_output(root: Folder, fingerprint: str, overwrite: bool) -> Iterator[Claim]:
    """`fingerprint` stands for the input and settings: a dead run is resumed only if it had the same."""
    _require_usable(root, overwrite)
    lock = Lock(root.child(WORK))
    lock.acquire()
    try:
        # Another run may have finished in the meantime.
        _require_usable(root, overwrite)
        output = Claim(root, lock, fingerprint)
        try:
            yield output
        except Exception as error:
            output.record_failure(error)
            raise
    finally:
        lock.release()


def _require_usable(root: Folder, overwrite: bool) -> None:
    if root.is_file():
        raise UsageError(f"{root.location} is a file; --output names a folder")
    names = root.entries().keys()
    if SUCCESS in names and root.has(FORMAT_FILE):
        if not overwrite:
            raise UsageError(f"{root.location} holds a complete run; choose another folder, or add --overwrite")
        return
    work = root.child(WORK).entries().keys()
    barely_begun = names <= {WORK} and all(name.startswith(PREFIX) for name in work)
    if SUCCESS in names or not (barely_begun or STATE in work):
        raise UsageError(f"{root.location} holds files that are not a run's output; choose a new or empty folder")
