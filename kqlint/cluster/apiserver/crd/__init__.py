"""Custom resources against their CustomResourceDefinitions."""
