"""`python -m vetbox`, which is the command with Python's plugins."""

from ._command import main_of_process

main_of_process()
