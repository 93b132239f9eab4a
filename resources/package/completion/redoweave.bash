# shellcheck shell=bash
# Completion for redoweave in bash. Anything but an option is a file.

_redoweave() {
    local words=
    if [[ $3 == --lang ]]; then
        words='en zh_CN'
    elif [[ $2 == -* ]]; then
        words=$(DISPLAY='' WAYLAND_DISPLAY='' "${1/#\~\//$HOME/}" --help 2>/dev/null | grep -oE -- '--[a-z-]+' | sort -u)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _redoweave redoweave
