"""Commands in processes of their own, forked from one that has loaded all that a run needs."""

import io
import multiprocessing
import os
import signal
import sys

from pipeline.ui.cli import main

PRELOADED = "api.workspace", "kinds.grids.maker", "kinds.ladders.maker"


def _command(arguments, prepare, environment, errors):
    sys.stdout, sys.stderr = io.StringIO(), os.fdopen(errors.fileno(), "w", buffering=1)
    os.environ.update(environment)
    sys.argv = ["puzzles", *arguments]
    prepare()
    main()


def fork(desk, *arguments, prepare=tuple):
    """Returns the process, and its standard error as a file."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pipeline.ui.cli", *(f"pipeline.{name}" for name in PRELOADED)])
    reader, writer = context.Pipe(duplex=False)
    arguments = list(map(str, ["-C", desk.root, *arguments]))
    process = context.Process(target=_command, args=(arguments, prepare, dict(os.environ), writer))
    with reader, writer:
        process.start()
        return process, os.fdopen(os.dup(reader.fileno()), encoding="utf-8")


def kill_at_swap(number):
    swaps = iter(range(number, -1, -1))

    def kill(event, arguments):
        if event == "os.rename" and "cache" not in str(arguments[1]) and not next(swaps):
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(kill)
