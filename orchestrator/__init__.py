"""The city: who is registered, and how one request becomes one answer."""
