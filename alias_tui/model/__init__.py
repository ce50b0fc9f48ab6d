"""The plain, frozen values that every other package passes around."""
