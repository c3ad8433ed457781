"""Every operation of the API."""

from closeup.api import (
    admin,
    archive,
    community,
    joining,
    keys,
    labelling,
    locations,
    me,
    metrics,
    moderation,
    push,
    questions,
    search,
    status,
    trackers,
    visitors,
    web,
    webhooks,
)

MODULES = (
    locations,
    search,
    questions,
    archive,
    me,
    trackers,
    visitors,
    web,
    push,
    status,
    metrics,
    webhooks,
    labelling,
    admin,
    community,
    moderation,
    joining,
    keys,
)
OPERATIONS = [operation for module in MODULES for operation in module.operations]
# Routes are tried in order, at 2 µs each.
_BUSIEST = (locations.report, search.search, search.find_places, questions.answer)
BUSIEST_FIRST = sorted(OPERATIONS, key=lambda operation: operation.handler not in _BUSIEST)
