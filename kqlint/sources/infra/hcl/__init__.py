"""A small evaluator of HCL. What it cannot work out is unknown, value by value."""
