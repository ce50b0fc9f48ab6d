"""The formats that the engine defines, read as the engine reads them."""
