"""General checks and personal numbers for assignments, public as `imbteach.homework`."""
