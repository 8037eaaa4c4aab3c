"""Holds what all routes share: the request guard, routers, responses and the serving of pages."""
