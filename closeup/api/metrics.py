"""Prometheus metrics: totals only, never anything about one place or one person."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from starlette.responses import Response

from closeup.api.endpoints import Call, Operations
from closeup.devices.identities import KEY_PREFIX
from closeup.services import Services

operations = Operations()

BUCKETS_S = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, float("inf"))


class Meter:
    """One route's requests. The client library's own counters take locks, which would slow a fix by a tenth."""

    def __init__(self) -> None:
        self.statuses: Counter[int] = Counter()
        self.buckets = [0] * len(BUCKETS_S)
        self.seconds = 0.0

    def count(self, status: int, seconds: float) -> None:
        self.statuses[status] += 1
        self.buckets[bisect_left(BUCKETS_S, seconds)] += 1
        self.seconds += seconds


class Meters(defaultdict[str, Meter]):
    def __init__(self) -> None:
        super().__init__(Meter)


class _Reading:
    def __init__(self, services: Services, meters: Meters, now: float) -> None:
        self._services, self._meters, self._now = services, meters, now

    def collect(self) -> Iterator[Metric]:
        requests = CounterMetricFamily("closeup_requests", "Requests answered.", labels=["route", "status"])
        durations = HistogramMetricFamily("closeup_request_seconds", "Time taken to answer.", labels=["route"])
        for route, meter in self._meters.items():
            for status, count in meter.statuses.items():
                requests.add_metric([route, str(status)], count)
            if meter.statuses:
                bounds = [str(bound).replace("inf", "+Inf") for bound in BUCKETS_S]
                durations.add_metric([route], list(zip(bounds, accumulate(meter.buckets), strict=True)), meter.seconds)
        yield from (requests, durations)
        services = self._services
        questions = [posting.question for posting in services.board.open(self._now)]
        for name, about, value in (
            ("places", "Places in the index.", services.places.count),
            ("located_devices", "Devices with a position.", len(services.presence)),
            ("streams", "Streams open on this node.", services.feeds.count),
            ("open_questions", "Questions that are open.", len(questions)),
            ("unanswered_questions", "Open questions with no answer.", sum(not each.answers for each in questions)),
            ("invitations", "Invitations that stand.", sum(len(each.invitations) for each in questions)),
        ):
            yield GaugeMetricFamily(f"closeup_{name}", about, value)


@operations.route("GET", "/metrics", access="caller")
async def metrics(services: Services, call: Call, now: float) -> Response:
    """This node's metrics, in Prometheus's text format. It takes the admin token or a service key."""
    if call.bearer.startswith(KEY_PREFIX):
        await call.door.key(call.bearer, call.address, "metrics")
    else:
        call.door.admin(call.bearer, call.address)
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Reading(services, call.scope["app"].state.meters, now))
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
