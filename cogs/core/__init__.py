"""What the cogs share: replying, access, options, buttons, forms and errors."""
