"""Trains the network that finds ink in photos."""
