"""Checks a kernel against a reference. `op` defines an operation for that."""

from seamtest.definition import Definition, op

__all__ = ["Definition", "op"]
