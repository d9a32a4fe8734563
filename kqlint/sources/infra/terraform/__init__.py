"""Terraform and OpenTofu modules, read without running either and without their state."""
