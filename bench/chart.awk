# The rates in a CSV file of fpa-bench, as an SVG chart: a log-log panel for each operation, all on the same scales.
# It draws the checked rows of random data, rounded to nearest, with the library's own choice of lanes and method.
# There is no background, and every colour can be read on a white page and on a dark one.

BEGIN {
    panels = split("add mul div sqrt", operation, " ")
    lines = split("fpa|CGBN (unrounded integers, measured separately)|MPFR on all cores", name, "|")
    split("#2f81f7 #d9730d #2a9d6f", colour, " ")
    split("none|6 4|2 3", dashes, "|")
    split("0 90 485", legend_x, " ")
    grey = "#7b838c"
    width = 360; height = 230; left = 70; top = 84; across = 440; down = 304
    for (p = 1; p <= panels; p++) panel_of[operation[p]] = p
}

function field(title) { return $(column[title]) }
function log2(value) { return log(value) / log(2) }
function log10(value) { return log(value) / log(10) }
function floor(value) { return value < int(value) ? int(value) - 1 : int(value) }
function ceiling(value) { return -floor(-value) }
function x_of(bits) { return width * (log2(bits) - first_octave) / (last_octave - first_octave) }
function y_of(millions) { return height * (last_decade - log10(millions)) / (last_decade - first_decade) }

function keep(panel, line, bits, millions) {
    if (millions <= 0) return
    rate[panel, line, bits] = millions
    measured[line] = 1
    if (!points++) { least_bits = most_bits = bits; least = most = millions }
    if (bits < least_bits) least_bits = bits
    if (bits > most_bits) most_bits = bits
    if (millions < least) least = millions
    if (millions > most) most = millions
}

NR == 1 {
    for (i = 1; i <= NF; i++) column[$i] = i
    next
}

field("section") == "rates" && (field("operation") in panel_of) && field("data") == "random" && field("mode") == "N" &&
field("lanes") == "" && field("method") == "" && field("check") == "ok" {
    panel = panel_of[field("operation")]
    bits = field("bits") + 0
    ratio = field("ratio_to_cgbn_measured_separately") + 0
    keep(panel, 1, bits, field("mops") + 0)
    if (ratio > 0) keep(panel, 2, bits, field("mops") / ratio)
    keep(panel, 3, bits, field("mpfr_mops") + 0)
}

function text(x, y, anchor, words, attributes) {
    printf "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"%s>%s</text>\n", x, y, anchor, attributes, words
}

function grid_line(x1, y1, x2, y2) {
    printf "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" stroke-opacity=\"0.3\"/>\n", x1, y1, x2, y2, grey
}

function curve(line, path) {
    printf "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\" stroke-dasharray=\"%s\"/>\n", path,
        colour[line], dashes[line]
}

function draw_axes(    k, x, y) {
    for (k = first_octave; k <= last_octave; k++) {
        x = x_of(2 ^ k)
        grid_line(x, 0, x, height)
        if (last_octave - first_octave < 7 || (last_octave - k) % 2 == 0) text(x, height + 17, "middle", 2 ^ k)
    }
    for (k = first_decade; k <= last_decade; k++) {
        y = y_of(10 ^ k)
        grid_line(0, y, width, y)
        text(-7, y + 4, "end", sprintf("%." (k < 0 ? -k : 0) "f", 10 ^ k))
    }
    text(width / 2, height + 35, "middle", "bits")
}

function draw_line(panel, line,    bits, path, x, y) {
    for (bits = least_bits; bits <= most_bits; bits++) {
        if (!((panel, line, bits) in rate)) continue
        x = x_of(bits)
        y = y_of(rate[panel, line, bits])
        path = path sprintf("%s%.1f %.1f", path == "" ? "M" : "L", x, y)
        printf "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\" fill=\"%s\"/>\n", x, y, colour[line]
    }
    if (path != "") curve(line, path)
}

END {
    if (!points) {
        print "chart: there are no rates of add, mul, div or sqrt on random data in mode N" >"/dev/stderr"
        exit 1
    }
    first_octave = floor(log2(least_bits) + 1e-9)
    last_octave = ceiling(log2(most_bits) - 1e-9)
    if (last_octave == first_octave) last_octave++
    first_decade = floor(log10(least))
    last_decade = floor(log10(most)) + 1

    title = "Millions of operations a second, by precision"
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\"", 2 * across + 24, top + 2 * down - 28
    printf " font-family=\"sans-serif\" font-size=\"13\" fill=\"%s\">\n<title>%s</title>\n", grey, title
    text(left, 20, "start", title, " font-size=\"16\" font-weight=\"bold\"")
    for (line = 1; line <= lines; line++) {
        if (!(line in measured)) continue
        curve(line, sprintf("M%d 42h28", left + legend_x[line]))
        text(left + legend_x[line] + 34, 46, "start", name[line])
    }
    for (p = 1; p <= panels; p++) {
        printf "<g transform=\"translate(%d %d)\">\n", left + (p - 1) % 2 * across, top + int((p - 1) / 2) * down
        text(width / 2, -9, "middle", operation[p], " font-size=\"15\" font-weight=\"bold\"")
        draw_axes()
        for (line = lines; line >= 1; line--) draw_line(p, line)
        print "</g>"
    }
    print "</svg>"
}
