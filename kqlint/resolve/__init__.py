"""What each object can see: names resolve to their nearest definition, one plain view per alternative."""
