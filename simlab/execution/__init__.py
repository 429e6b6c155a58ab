"""Plays games in chunks, on threads or on a Dask cluster."""
