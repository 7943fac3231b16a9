"""Presents a Python module to the harness as a plug-in. docs/python.md is the guide."""
