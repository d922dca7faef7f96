"""Matplotlib's plots."""
