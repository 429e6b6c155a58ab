"""Run folders: the manifest, the journal and the blocks of games. Nothing here draws."""
