"""Tools for running a course: starting, grading, publishing and the study."""
