"""Every operation of the API. Routes are tried in order, so the busiest come first."""

from closeup.api import admin, locations, me, push, questions, search, status, trackers, visitors, web, webhooks

MODULES = (
    locations,
    search,
    questions,
    me,
    trackers,
    visitors,
    web,
    push,
    status,
    webhooks,
    admin,
)
OPERATIONS = [operation for module in MODULES for operation in module.operations]
