"""Saving results, and drawing tables and figures from them."""

from nuruk.report.plots import plot_arms, plot_lines
from nuruk.report.run import Run
from nuruk.report.views import beside_paper, in_full, pivot, show_source

__all__ = ["Run", "beside_paper", "in_full", "pivot", "plot_arms", "plot_lines", "show_source"]
