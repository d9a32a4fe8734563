"""What Kueue's webhooks change and refuse in jobs and pods."""
