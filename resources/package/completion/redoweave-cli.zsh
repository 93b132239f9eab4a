#compdef redoweave-cli
# Completion for redoweave-cli in zsh. The program knows the candidates.

local -a typed candidates
typed=("${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}")
typed=("${(@)typed/#\~\//$HOME/}")
if candidates=(${(f)"$("$typed[1]" --complete "${(@)typed[2,-1]}" 2>/dev/null)"}); then
    candidates=("${(@)${(@)candidates//:/\\:}/$'\t'/:}")
    _describe word candidates
else
    _files
fi
