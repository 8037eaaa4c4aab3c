"""The interview report. Left out of the wheel and the deployment."""
