"""The ideas of the course as plain computations, with no drawing."""
