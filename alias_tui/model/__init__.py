"""The plain, frozen values that every other package passes around.

A value is a msgspec Struct, which can be read from JSON as it is, and whose class is made thirty
times faster at launch. It is a dataclass where callers need the typed `dataclasses.replace`.
"""
