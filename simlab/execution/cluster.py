"""Plays chunks on a Dask cluster. Dask plays a chunk again elsewhere if its worker is lost."""

from __future__ import annotations

import contextlib
import logging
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
from simlab.execution.parcel import SAME_VERSION, pack_code, pack_data, play_parcel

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
        self._parcel = (b"", b"")
        self._tickets: set[Any] = set()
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
    def _talking(self) -> Iterator[None]:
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

        with self._talking():
            found = self._client.run(installed, on_error="ignore")
        for worker, version in found.items():
            if version != f"simlab {release.__version__}":
                raise SimlabError(
                    f"The worker {worker} has {version}, and this is {release.__version__}. {SAME_VERSION}"
                )

    @property
    def width(self) -> int:
        self._count_threads()
        return max(1, self._threads)

    def _count_threads(self) -> None:
        """Workers come and go."""
        if time.monotonic() - self._counted > _COUNT_SECONDS:
            with self._talking():
                threads = sum(self._client.nthreads().values())
            if threads == 0 and self._threads != 0:
                notice("The cluster has no workers. Waiting for one: start it with `dask worker ADDRESS`.")
            self._threads, self._counted = threads, time.monotonic()

    def prepare(self, variant: Variant) -> None:
        if variant.policies not in self._code:
            if self._program.has_users_code(variant):
                self._program.compile(variant)  # here, where a message can quote the user's files
            self._code[variant.policies] = pack_code(variant.game, variant.policies)
        self._parcel = self._code[variant.policies], pack_data(variant, self._program)

    def submit(self, span: Span, keep_rows: bool) -> Any:
        games = (span.seed, span.start, span.stop)
        with self._talking():
            ticket = self._client.submit(play_parcel, release.__version__, *self._parcel, games, keep_rows, pure=False)
        self._tickets.add(ticket)
        return ticket

    def wait(self, ticket: Any) -> Chunk | Failure | None:
        with self._talking():
            try:
                played: Chunk | Failure = ticket.result(timeout=0.1)
            except TimeoutError:
                self._count_threads()
                return None
            except (ImportError, AttributeError) as error:
                raise SimlabError(f"A worker can't load the work: {error}. {SAME_VERSION}") from None
        self._tickets.discard(ticket)
        return played

    def close(self) -> None:
        for ticket in self._tickets:
            ticket.release()
        self._tickets.clear()
        self._cleanup.close()
