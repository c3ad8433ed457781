"""Ways in for positions besides the API's own fixes: tracker apps, and recorded traces."""
