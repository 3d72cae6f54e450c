"""The benchmark: `scripts/bench`. Everything is measured through the public interface."""
