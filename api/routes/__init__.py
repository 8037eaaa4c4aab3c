"""The plain HTTP routes and the middleware in front of them."""
