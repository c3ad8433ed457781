"""What the past has to offer when nobody is there: related questions, and what is usual."""
