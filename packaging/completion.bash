# shellcheck shell=bash
# Bash completion for cleave. Flags and their choices come from its --help; the rest are files.
_cleave() {
    local program=$1 word=$2 previous=$3 help words
    help=$("$program" --help 2>/dev/null)
    if [[ $word == -* ]]; then
        words=$(awk '/^  --/ { print $1 }' <<<"$help")
    elif [[ $previous == --device ]]; then
        words='cpu opencl'
    elif ((COMP_CWORD == 1)); then
        words=$(sed -n 's/^ *cleave \([a-z]\+\) .*/\1/p' <<<"$help")
        compopt -o filenames 2>/dev/null
    else
        words=$(awk -v flag="$previous" '$1 == flag && gsub(/\|/, " ", $2) { print $2 }' <<<"$help")
    fi
    mapfile -t COMPREPLY < <(
        compgen -W "$words" -- "$word"
        ((COMP_CWORD > 1)) || compgen -f -- "$word"
    )
}
complete -o default -F _cleave cleave
