"""The checker, and one module of exercises for each chapter."""
