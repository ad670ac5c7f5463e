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
