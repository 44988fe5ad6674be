"""Running notebooks: their parameters, the checks before any work, and the execution."""
