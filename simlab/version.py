"""The version of simlab."""

__version__ = "0.2.0"
