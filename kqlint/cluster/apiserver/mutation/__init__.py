"""Mutating admission: how a policy changes an object, and how that change is traced back to the policy."""
