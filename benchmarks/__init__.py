"""Speed, memory and quality, side by side with peers. See docs/benchmarks.md."""
