# Copies a template, with each @NAME@ filled in from the tables that tables.awk has read.

# Puts before and after around each character of text that is in the set.
function escape(text, set, before, after,    out, at, letter) {
    for (at = 1; at <= length(text); at++) {
        letter = substr(text, at, 1)
        out = out (index(set, letter) ? before letter after : letter)
    }
    return out
}

function roff(text) {
    return "\\&" escape(text, "\\-", "\\", "")
}

function zsh_quote(text) {
    return "'" escape(text, "'", "'\\", "'") "'"
}

# Sets flag, value, help, variable, fallback, type and commands from the nth of the options and then the
# launcher's own flags. False after the last.
function load_flag(n) {
    if (n <= rows["OPTION"]) {
        type = cell["OPTION", n, 1]; variable = cell["OPTION", n, 3]; flag = cell["OPTION", n, 4]
        value = cell["OPTION", n, 5]; fallback = cell["OPTION", n, 6]; help = cell["OPTION", n, 7]
        commands = "RUN"
        return 1
    }
    n -= rows["OPTION"]
    commands = cell["FLAG", n, 2]; flag = cell["FLAG", n, 3]; value = cell["FLAG", n, 4]
    help = cell["FLAG", n, 5]; variable = fallback = type = ""
    return n <= rows["FLAG"]
}

function man_flag(    text) {
    text = ".TP\n\\fB" roff("--" flag) "\\fR" (value ? "=\\fI" value "\\fR" : "")
    text = text (variable ? ", \\fB" variable "\\fR" : "") "\n" roff(help) "."
    return text (value && fallback != "" ? "\nThe default is\n.BR " roff(fallback) " ." : "")
}

function zsh_flag(    action) {
    action = value == "FILE" ? "_files" : value == "DIR" ? "_files -/" : value == "WHEN" ? "(auto always never)" : " "
    action = value ? ":" tolower(value) ":" action : ""
    return "    " zsh_quote("--" flag (value ? "=-" : "") "[" escape(help, "[]\\", "\\", "") "]" action)
}

function join(list, separator, item) {
    return list == "" ? item : list separator item
}

function append(name, separator, item) {
    filling[name] = join(filling[name], separator, item)
}

function fill_flags(    n, count, names, i) {
    for (n = 1; load_flag(n); n++) {
        append(variable ? "MAN_OPTIONS" : commands ~ /RUN/ ? "MAN_SHARED" : "MAN_REPORT", "\n", man_flag())
        if (value)
            append("TAKES_" value, "|", "--" flag)
        count = split(commands, names, "|")
        for (i = 1; i <= count; i++) {
            append("FLAGS_" names[i], " ", "--" flag (value ? "=" : ""))
            append("ZSH_" names[i], "\n", zsh_flag())
        }
    }
}

function fill_topics(    n) {
    for (n = 1; n <= rows["RULE"]; n++) {
        append("TOPICS", " ", cell["RULE", n, 2])
        append("MAN_RULES", "\n", ".TP\n.B " roff(cell["RULE", n, 2]) "\n" roff(cell["RULE", n, 3]))
    }
    for (n = 1; n <= rows["ERROR"]; n++)
        append("TOPICS", " ", cell["ERROR", n, 2])
}

FNR == 1 {
    filling["VERSION"] = version
    fill_flags()
    fill_topics()
}

{
    for (rest = $0; match(rest, /@[A-Z_]+@/); rest = substr(rest, RSTART + RLENGTH)) {
        name = substr(rest, RSTART + 1, RLENGTH - 2)
        if (!(name in filling)) {
            print FILENAME ":" FNR ": nothing is known for @" name "@" > "/dev/stderr"
            exit 1
        }
        printf "%s%s", substr(rest, 1, RSTART - 1), filling[name]
    }
    print rest
}
