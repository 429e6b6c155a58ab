"""From what the user asks for, to chunks of games, to a run folder."""
