"""What `gta7 doctor` looks at. It changes no data, and each finding says how to fix it."""
