"""`coachtui` with no command."""


def open_home() -> None:
    from coachtui.tui.launch import show_home

    show_home()
