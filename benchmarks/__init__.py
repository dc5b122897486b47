"""Timings, each as a ratio to a baseline in the same run. docs/performance.md reports them."""
