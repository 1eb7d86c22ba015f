"""Generates race-free programs whose results are smooth functions of their inputs."""
