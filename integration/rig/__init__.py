"""What the integration tests and the benchmark stand on: private tmux, real agents, scripted models."""
