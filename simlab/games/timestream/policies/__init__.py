"""The built-in ways to play This Didn't Happen."""
