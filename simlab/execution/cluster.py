"""Plays chunks on a Dask cluster. Dask plays a chunk again elsewhere if its worker is lost."""

from __future__ import annotations

import contextlib
import logging
import pickle
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from typing import Any

from simlab import version as release
from simlab.engine.program import Program
from simlab.engine.variant import Variant
from simlab.errors import SimlabError, notice
from simlab.execution.chunks import Chunk, Failure, Span
from simlab.execution.worker import SAME_VERSION, play_on_worker, serialize_code, serialize_data

try:
    import distributed
except ImportError:
    raise SimlabError('A cluster needs Dask. In simlab\'s folder, run: pip install ".[cluster]"') from None

CONNECT_SECONDS = 5
_COUNT_SECONDS = 2.0
_GO_ON = "With --out, the same command goes on from the games that were saved."


class Cluster:
    chunk_seconds = 0.5

    def __init__(self, program: Program, scheduler: Any) -> None:
        self._program = program
        self._cleanup = contextlib.ExitStack()
        self._code: dict[Any, bytes] = {}
        self._payload = (b"", b"")
        self._futures: set[Any] = set()
        self._threads, self._counted = -1, 0.0
        try:
            self._client = scheduler if isinstance(scheduler, distributed.Client) else self._connect(scheduler)
            self._refuse_other_versions()
        except BaseException:
            self._cleanup.close()
            raise

    def _connect(self, address: Any) -> Any:
        if not isinstance(address, str) or not address.strip():
            raise SimlabError(f"A scheduler is a Dask client, or an address such as tcp://host:8786, not {address!r}.")
        log = logging.getLogger("distributed")
        self._cleanup.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL + 1)  # it would print a traceback for each thing that is reported here
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise SimlabError(
                f"Can't reach a Dask scheduler at {address}: {str(error).rstrip('.')}. Check the address, which looks "
                "like tcp://host:8786, and that `dask scheduler` is running there. Or leave --scheduler out."
            ) from None
        self._cleanup.callback(client.close)
        return client

    @contextlib.contextmanager
    def _connection_errors(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            raise SimlabError(f"Several workers died while playing the same games. See their logs. {_GO_ON}") from None
        except (OSError, CancelledError, distributed.client.ClosedClientError):
            raise SimlabError(f"The connection to the Dask scheduler was lost. {_GO_ON}") from None

    def _refuse_other_versions(self) -> None:
        def installed() -> str:  # nested, so that it travels by value to a worker that has no simlab
            try:
                return f"simlab {__import__('simlab').__version__}"
            except ImportError:
                return "no simlab"

        with self._connection_errors():
            found = self._client.run(installed, on_error="ignore")
        for worker, version in found.items():
            if version != f"simlab {release.__version__}":
                raise SimlabError(
                    f"The worker {worker} has {version}, and this is {release.__version__}. {SAME_VERSION}"
                )

    @property
    def parallelism(self) -> int:
        self._count_threads()
        return max(1, self._threads)

    def _count_threads(self) -> None:
        """Workers come and go."""
        if time.monotonic() - self._counted > _COUNT_SECONDS:
            with self._connection_errors():
                threads = sum(self._client.nthreads().values())
            if threads == 0 and self._threads != 0:
                notice("The cluster has no workers. Waiting for one: start it with `dask worker ADDRESS`.")
            self._threads, self._counted = threads, time.monotonic()

    def prepare(self, variant: Variant) -> None:
        table, program = (variant.game, tuple(variant.bots)), self._program.for_game(variant.game)
        if table not in self._code:
            if program.has_users_code(variant):
                program.compile(variant)  # here, where a message can quote the user's files
            self._code[table] = serialize_code(*table)
        self._payload = self._code[table], serialize_data(variant, program)

    def submit(self, span: Span, keep_rows: bool) -> Any:
        games = (span.seed, span.start, span.stop, pickle.dumps(span.task))
        with self._connection_errors():
            future = self._client.submit(
                play_on_worker, release.__version__, *self._payload, games, keep_rows, pure=False
            )
        self._futures.add(future)
        return future

    def wait(self, future: Any) -> Chunk | Failure | None:
        with self._connection_errors():
            try:
                played: Chunk | Failure = future.result(timeout=0.1)
            except TimeoutError:
                self._count_threads()
                return None
            except (ImportError, AttributeError) as error:
                raise SimlabError(f"A worker can't load the work: {error}. {SAME_VERSION}") from None
        self._futures.discard(future)
        return played

    def close(self) -> None:
        for future in self._futures:
            future.release()
        self._futures.clear()
        self._cleanup.close()
