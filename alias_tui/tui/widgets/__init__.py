"""Small widgets that draw only what is in view, and never read markup."""
