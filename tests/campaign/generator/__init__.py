"""Writes race-free programs whose results are exact, so that every target must give the same bits."""
