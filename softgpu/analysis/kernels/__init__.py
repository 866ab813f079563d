"""Kernels and symbols as rows: their names, their occupancy and their launches."""
