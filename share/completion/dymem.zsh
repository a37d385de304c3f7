#compdef dymem
# Completion for zsh. The program says what may come next, as it does at its own prompt.

local line="$words[1,CURRENT-1] $QIPREFIX$PREFIX"
local -a values=(${(f)"$(${(Q)~words[1]} --complete $line 2>/dev/null)"}) match mbegin mend expl

# Only what follows the key and the folders is listed and replaced.
compset -P 1 '*='
compset -P '*/'
values=(${values/(#b)*\/(?*)/$match[1]})

_description values expl value
compadd "$expl[@]" -S '' -- ${(M)values:#*[=/]}
compadd "$expl[@]" -- ${values:#*[=/]}
(( compstate[nmatches] ))
