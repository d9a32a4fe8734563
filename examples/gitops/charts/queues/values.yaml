teams: []
