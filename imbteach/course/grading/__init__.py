"""Grade a class on top of nbgrader, from the LMS download to marks and feedback.

`download`, `attempts` and `roster` say who handed in what; `repair` rebuilds each notebook
around the instructor's tests; `running` runs it, contained; `marking` and `gradebook` give the
result to nbgrader; `results`, `pages` and `export` write it out. `batch` is the whole run.
"""
