"""Speed and memory benchmarks on a generated site. `python -m benchmarks --help` lists them."""
