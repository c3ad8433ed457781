"""Every operation of the API. Routes are tried in order, so the busiest come first."""

from closeup.api import locations, me, questions, search, status, trackers, visitors

MODULES = (
    locations,
    search,
    questions,
    me,
    trackers,
    visitors,
    status,
)
OPERATIONS = [operation for module in MODULES for operation in module.operations]
