#!/bin/sh
# Stands in for a client's own command.
printf '%s\n' "$@" >>"$HOME/arguments"
exec /bin/sh "$HOME/then"
