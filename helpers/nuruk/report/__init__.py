"""Saving results, and drawing tables and figures from them."""

from nuruk.report.masking import masked
from nuruk.report.page import Findings, advice, headline, write_page
from nuruk.report.plots import plot_arms, plot_boxes, plot_filter, plot_growth, plot_lines, plot_words
from nuruk.report.run import Run
from nuruk.report.views import beside_paper, in_full, mean_and_error, pivot, published, show_source

__all__ = [
    "Findings",
    "Run",
    "advice",
    "beside_paper",
    "headline",
    "in_full",
    "masked",
    "mean_and_error",
    "pivot",
    "plot_arms",
    "plot_boxes",
    "plot_filter",
    "plot_growth",
    "plot_lines",
    "plot_words",
    "published",
    "show_source",
    "write_page",
]
