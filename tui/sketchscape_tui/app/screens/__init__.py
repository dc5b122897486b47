"""The screens, which join widgets to keys."""
