"""The alignment solver's inner loops.

This is plain Python over flat runs of 64-bit integers, which `metrics.native` compiles. It may
not allocate, raise or use floats. Run as it is, it gives the same results, with bounds checked.
"""
