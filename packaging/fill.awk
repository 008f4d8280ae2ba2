# Usage: awk -v version=VERSION -f fill.awk ROWS TEMPLATE
# Copies the template, with each @NAME@ filled in. ROWS is tables.in after the C preprocessor.

BEGIN {
    FS = " *@@ *"
    filling["VERSION"] = version
}

# The text of adjacent C strings, whose only escape is \". NULL is empty.
function unquote(text) {
    gsub(/\\"/, "\001", text)
    gsub(/" *"|^"|" *$|^NULL *$/, "", text)
    gsub(/\001/, "\"", text)
    return text
}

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

function append(name, separator, item) {
    filling[name] = (filling[name] == "" ? "" : filling[name] separator) item
}

$1 == "FLAG_ROW" {
    flag = unquote($3); value = unquote($4); help = unquote($5); variable = unquote($6); fallback = unquote($7)
    append(variable ? "MAN_OPTIONS" : $2 ~ /RUN/ ? "MAN_SHARED" : "MAN_REPORT", "\n", man_flag())
    if (value)
        append("TAKES_" value, "|", "--" flag)
    count = split($2, commands, / *\| */)
    for (i = 1; i <= count; i++) {
        append("FLAGS_" commands[i], " ", "--" flag (value ? "=" : ""))
        append("ZSH_" commands[i], "\n", zsh_flag())
    }
}

$1 == "RULE_ROW" {
    append("TOPICS", " ", unquote($2))
    append("MAN_RULES", "\n", ".TP\n.B " roff(unquote($2)) "\n" roff(unquote($3)))
}

$1 == "ERROR_ROW" {
    append("TOPICS", " ", $2)
}

FNR != NR {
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
