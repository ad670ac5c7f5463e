"""Keep a second run out of a folder, on file systems that have no locks.

A run keeps an empty file fresh, whose name says which process it is. It holds the folder if, after making that file,
it finds no other live one.
"""

import os
import random
import socket
import threading
import time
from contextlib import suppress

import psutil
from py4j.protocol import Py4JError

from denoise.errors import DenoiseError, UsageError
from denoise.spark.runtime.folder import Folder

PREFIX = "lock@"
REFRESH_SECONDS = 15
STALE_SECONDS = 120


class Lock:
    def __init__(self, work: Folder) -> None:
        self._work = work
        self._name = f"{PREFIX}{socket.gethostname()}@{os.getpid()}@{random.SystemRandom().getrandbits(32):08x}"
        self._released = threading.Event()
        self._refresher = threading.Thread(target=self._keep_fresh, daemon=True)

    def acquire(self) -> None:
        while True:
            for holder in self._live_rivals():
                _, host, pid, _ = holder.split("@")
                raise UsageError(
                    f"another run (process {pid} on {host}) is writing to {self._work.location.rpartition('/')[0]}; "
                    f"if it has died, try again in {STALE_SECONDS} seconds"
                )
            self._work.write_text(self._name, "")
            if not self._live_rivals():
                break
            # Two runs came at once. Both step back, and the first to return wins.
            self._work.delete(self._name)
            time.sleep(random.SystemRandom().random())
        # A live rival has only just made its file, and will step back by itself.
        for dead in self._rivals().keys() - self._live_rivals():
            self._work.delete(dead)
        self._refresher.start()

    def confirm(self) -> None:
        """A run that stood still for minutes may have been taken for dead."""
        if not self._work.has(self._name):
            raise DenoiseError(f"this run's lock in {self._work.location} is gone: another run has taken the folder")

    def release(self) -> None:
        self._released.set()
        self._refresher.join()
        # If the JVM or the storage is what failed, the lock is left to go stale.
        with suppress(Py4JError, ConnectionError):
            self._work.delete(self._name)

    def _keep_fresh(self) -> None:
        while not self._released.wait(REFRESH_SECONDS):
            with suppress(Py4JError, ConnectionError):
                if self._work.has(self._name):
                    self._work.write_text(self._name, "")

    def _rivals(self) -> dict[str, float]:
        return {name: at for name, at in self._work.entries().items() if name.startswith(PREFIX) and name != self._name}

    def _live_rivals(self) -> list[str]:
        return [
            name for name, at in self._rivals().items() if time.time() - at < STALE_SECONDS and not _has_ended(name)
        ]


def _has_ended(lock_name: str) -> bool:
    """Only a process of this machine can be seen to have ended."""
    _, host, pid, _ = lock_name.split("@")
    try:
        return host == socket.gethostname() and psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
