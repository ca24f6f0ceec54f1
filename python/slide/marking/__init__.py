"""Runs solvers on cases, and marks their answers. `session` ties the other modules together."""
