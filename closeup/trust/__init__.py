"""What the answers to a question add up to."""
