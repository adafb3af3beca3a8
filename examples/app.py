"""A small GTK app for the guides to test."""

import argparse

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--title", default="Greeter")
    window = Gtk.Window(title=parser.parse_args().title, border_width=18)
    name, button = Gtk.Entry(), Gtk.Button(label="Greet")
    greeting = Gtk.Label(label="Nobody is here.")

    def greet(_button: object) -> None:
        greeting.set_text(f"Hello, {name.get_text()}")
        print("greeted", name.get_text(), flush=True)

    button.connect("clicked", greet)
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12)
    for control in (Gtk.Label(label="Name", xalign=0), name, button, greeting):
        column.add(control)
    window.add(column)
    window.connect("destroy", Gtk.main_quit)
    window.show_all()
    Gtk.main()


if __name__ == "__main__":
    main()
