"""HTTP and the stream. Handlers parse, call one service and shape the reply."""
