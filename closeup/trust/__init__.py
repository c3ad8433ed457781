"""What the answers to a question add up to, who has earned belief, and which words may reach people."""
