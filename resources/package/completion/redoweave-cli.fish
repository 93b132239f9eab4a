# Completion for redoweave-cli in fish. The program knows the candidates.

function __redoweave_cli_complete
    set -l words (commandline -opc | string replace -r '^~/' $HOME/)
    set -l typed (commandline -ct | string unescape)
    $words[1] --complete $words[2..] "$typed" 2>/dev/null
    or __fish_complete_path "$typed"
end

complete -c redoweave-cli -f -a '(__redoweave_cli_complete)'
