# Reads the rows of .def files, such as RULE(LEAK, "leak", "A call site" " keeps..."), into
# cell[macro, row, column] and rows[macro]. Strings are joined and unquoted, and NULL is empty.

function read_row(source,    macro, row, column, value, at, letter, quoted) {
    macro = substr(source, 1, index(source, "(") - 1)
    row = ++rows[macro]
    for (at = length(macro) + 2; at <= length(source); at++) {
        letter = substr(source, at, 1)
        if (letter == "\"") {
            quoted = !quoted
        } else if (quoted) {
            value = value (letter == "\\" ? substr(source, ++at, 1) : letter)
        } else if (letter == "," || letter == ")") {
            cell[macro, row, ++column] = value == "NULL" ? "" : value
            value = ""
        } else if (letter != " ") {
            value = value letter
        }
    }
}

FILENAME ~ /\.def$/ {
    if (pending != "" || /^[A-Z]+\(/)
        pending = pending $0
    if (pending ~ /\)$/) {
        read_row(pending)
        pending = ""
    }
    next
}
