"""What is clustered. `pairs` is the interface, and `names` says what items are called."""
