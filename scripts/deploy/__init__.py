"""What the deployment checks share."""
