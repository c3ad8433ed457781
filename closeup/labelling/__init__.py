"""The label game: relevance labels for an operator's own archive, for few clicks (after Di Nunzio and others)."""
