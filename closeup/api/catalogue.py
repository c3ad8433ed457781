"""Every operation of the API. Routes are tried in order, so the busiest come first."""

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
