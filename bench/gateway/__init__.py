"""Measures what a call and a cold start cost, beside FastMCP and a bare forwarder."""
