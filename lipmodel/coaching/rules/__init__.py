"""The rules that find faults, a file for each family."""
