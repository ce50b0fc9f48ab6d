"""The formats that alias-tui defines. Every released version of each still opens."""
