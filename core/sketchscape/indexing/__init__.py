"""Keeping a library in step with its folders.

A run walks the folders (`walking`), compares them with the library (`survey`), reads what is new
(`reading`) with the help of other processes (`pool`, `worker`), and stores it (`recording`).
"""
