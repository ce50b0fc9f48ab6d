"""Encoders, the vector cache, calibration and the cosine matrix."""
