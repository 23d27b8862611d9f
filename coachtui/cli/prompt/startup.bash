# Read by the coached shell's bash in place of ~/.bashrc. Command lines come down a pipe; programs get the terminal.

__coach_tty=$COACHTUI_SHELL_TTY __coach_fifo=$COACHTUI_SHELL_FIFO __coach_history=$COACHTUI_SHELL_HISTORY
unset COACHTUI_SHELL_TTY COACHTUI_SHELL_FIFO COACHTUI_SHELL_HISTORY

# Lists our history. Bash's own list stays unused, or a `history -a` in the person's settings would save it.
history() {
    if [[ ${1-} == *[!0-9]* ]]; then
        builtin history "$@"
        return
    fi
    local line lines=() number=0
    while IFS= read -rd '' line; do lines+=("$line"); done <"$__coach_history"
    [[ -z ${1-} ]] || number=$((${#lines[@]} > 10#$1 ? ${#lines[@]} - 10#$1 : 0))
    for line in "${lines[@]:number}"; do builtin printf '%5d  %s\n' "$((++number))" "$line"; done
}

# Runs where bash would show its prompt, so also after Ctrl+C, and tells us that the command is over.
__coach_prompt() {
    local __coach_status=$?
    eval "${__coach_theirs-}"
    PS0='' PS1='' PS2=''
    # The history would fill with our own lines, and with secrets.
    set +o history
    unset HISTFILE
    {
        builtin printf '%s\0' "$__coach_status" "$PWD" "${PATH-}" "${VIRTUAL_ENV:-${CONDA_DEFAULT_ENV-}}"
        compgen -a -b -k -A function || :
        builtin printf '\0'
    } >|"$__coach_fifo"
}

# Runs after each command, which may have set PROMPT_COMMAND. What it set still runs, from within ours.
__coach_arm() {
    local status=$? IFS=$'\n'
    local wanted="${PROMPT_COMMAND[*]-}"
    local ours='{ __coach_prompt; } 2>/dev/null' earlier
    if [[ $wanted != "$ours" ]]; then
        builtin printf -v earlier 'eval %q' "${__coach_theirs-}"
        __coach_theirs=$wanted
        [[ $wanted != *"$ours"* ]] || __coach_theirs=${wanted%%"$ours"*}$earlier${wanted#*"$ours"}
        unset PROMPT_COMMAND
        PROMPT_COMMAND=$ours
    fi
    return "$status"
}

if [[ -r ~/.bashrc ]]; then
    source ~/.bashrc <"$__coach_tty"
fi
__coach_arm
