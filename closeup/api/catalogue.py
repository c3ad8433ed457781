"""Every operation of the API. Routes are tried in order, so the busiest come first."""

from closeup.api import locations, me, questions, search, status

OPERATIONS = [operation for module in (locations, search, questions, me, status) for operation in module.operations]
