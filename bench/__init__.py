"""The benchmarks. Each prints ratios that were measured side by side, in one run."""
