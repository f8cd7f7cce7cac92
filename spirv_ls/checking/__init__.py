"""Runs the rules on each statement, and gives them their view of the module."""
