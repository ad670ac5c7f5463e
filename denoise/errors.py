"""Failures that are shown as a message, without a traceback."""


class DenoiseError(Exception):
    """A failure whose message tells the user its cause."""

    exit_code = 1


class UsageError(DenoiseError):
    """The arguments, settings, input or output folder are wrong, so running again will not help."""

    exit_code = 2


class CheckError(DenoiseError):
    """The run finished its work, but the result failed a check and gets no _SUCCESS."""

    exit_code = 3


class TargetUnreachableError(DenoiseError):
    """A search index cannot be opened, does not answer, or does not let us in."""

    exit_code = 4


class TargetLockedError(DenoiseError):
    """A search index is held by another program, or is closed to writes."""

    exit_code = 5


class TargetFullError(DenoiseError):
    """A search index has no room."""

    exit_code = 6


class TargetNotOursError(DenoiseError):
    """The target is not a search index that `denoise sync` made, or it follows another chain of nights."""

    exit_code = 7


class DocumentsRefusedError(DenoiseError):
    """A search index refused some documents, and took all the others."""

    exit_code = 8
