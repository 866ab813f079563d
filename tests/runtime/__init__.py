"""AMD's real runtime on a mock GPU, as an oracle. README.md explains it."""
