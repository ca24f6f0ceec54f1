"""Runs another program within limits, and ends its children with it."""
