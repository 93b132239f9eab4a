# shellcheck shell=bash
# Completion for redoweave-cli in bash. The program knows the candidates.

_redoweave_cli() {
    local word words=() candidates
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        word=${word/#\~\//$HOME/}
        [[ $word == = ]] || words+=("${word//[\\\"\']/}")
    done
    [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || words+=("")
    COMPREPLY=()
    if ! candidates=$("${1/#\~\//$HOME/}" --complete "${words[@]}" 2>/dev/null); then
        compopt -o default 2>/dev/null
        return
    fi
    while IFS=$'\t' read -r word _; do
        [[ ${COMP_WORDS[COMP_CWORD]} == [\"\']* ]] || printf -v word %q "$word"
        [[ -z $candidates ]] || COMPREPLY+=("$word")
    done <<<"$candidates"
}

complete -F _redoweave_cli redoweave-cli
