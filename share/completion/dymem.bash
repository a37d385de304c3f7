# Completion for bash. The program says what may come next, as it does at its own prompt.

_dymem() {
    local line=${COMP_LINE:0:COMP_POINT}
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "$line" 2>/dev/null)
    if [[ ${COMPREPLY[0]-} == *[=/] ]]; then
        compopt -o nospace
    fi
    # Bash quotes only file names, and marks any that is a folder's, as the command `data` might be.
    if [[ $(printf %s "${COMPREPLY[@]}") == *[^[:alnum:]_.,=-]* ]]; then
        compopt -o filenames
    fi
}

complete -F _dymem dymem
