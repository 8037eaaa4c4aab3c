"""Holds the checks of `gta7 doctor`. They change no data, and each finding says how to fix it."""
