"""Seeded kernels that are correct by construction, and the comparison of their bare and checked results.

    tree.py        statements as a tree, which can be printed, cut down, or given one fault
    scope.py       what a statement may touch, and expressions over that
    statements.py  the kinds of statement
    program.py     whole kernels and programs, for run_kernels
    compare.py     runs them, and reduces those that differ
    unwritten.py   plants missing initializations, and asks clblame and Oclgrind
"""
