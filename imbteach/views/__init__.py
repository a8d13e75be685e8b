"""Plots and widgets that draw the concepts."""
