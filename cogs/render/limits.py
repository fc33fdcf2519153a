"""How many characters Discord allows in each part of a message."""

TEXT_LENGTH = 2000
DESCRIPTION_LENGTH = 4096
FIELD_LENGTH = 1024
EMBED_LENGTH = 6000
BUTTON_LABEL = 80
MOST_BUTTONS = 25
