"""The language server: findings, fixes, hover, definitions and completion in an editor."""
