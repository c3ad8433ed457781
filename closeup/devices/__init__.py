"""Who is calling, and what each person has agreed to."""
