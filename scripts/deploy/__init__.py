"""Holds what the deployment checks share."""
