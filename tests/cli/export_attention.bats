# Attention as SVG, HTML and LaTeX. Each is read by another program, and SVG and LaTeX are rendered.

load helpers

TABLE='Nice [place] but the [burgers] were awful!'

# Every ASCII sign but the brackets, controls, a character that XML forbids, and several scripts.
AWKWARD=$'[food] <script>&amp; \\input{x} \\end $x^2_y$ 100% #1 ~ ^^M "q" -- !` | @ \x01\x1b\x7f\xc2\x85 \xef\xbf\xbf'
AWKWARD+=' naïve «ą» ð Привет 寿司 שלום 👍🏽 👨‍👩‍👧 ❤️ é'

setup_file() {
    export DYMEM_WORKSPACE=$BATS_FILE_TMPDIR/workspace
    for model in holo tensor; do
        dymem train "${QUICK[@]}" model=$model lr=0.02 hops=2 slices=2 distance=0.2 name=$model >/dev/null 2>&1
    done
}

setup() {
    common_setup
    cp -r "$BATS_FILE_TMPDIR/workspace" .
}

# The texts of a figure, with a space after each.
texts() { xmllint --xpath '//*[local-name()="text" or local-name()="td" or local-name()="th"]//text()' "$1" | tr '\n' ' '; }

# typeset_paper PREAMBLE BODY: compiles with no error and nothing overfull, and leaves the text in paper.txt.
typeset_paper() {
    printf '\\documentclass%s\n\\begin{document}\n%s\n\\end{document}\n' "$1" "$2" >paper.tex
    TEXMFVAR=$BATS_FILE_TMPDIR/fonts pdflatex -halt-on-error paper.tex </dev/null >paper.out 2>&1 ||
        { tail -20 paper.out && return 1; }
    pdftotext -layout paper.pdf
    ! grep Overfull paper.log
}

@test "runs and aspects are set against each other, with the words in columns" {
    run -0 dymem export holo,tensor figure.svg text="$TABLE" --json
    holds '.what == "attention" and .runs == ["holo", "tensor"]'
    [[ $(texts figure.svg) == "attention · hop 2 of 2 place burgers holo tensor holo tensor Nice Nice Nice Nice place "* ]]
    [[ $(grep '>awful<' figure.svg | cut -d'"' -f2 | uniq -c) =~ ^\ +4\ [0-9]+$ ]]
    rsvg-convert figure.svg >figure.png
    dymem export holo,tensor figure.html text="$TABLE" hop=all parts=true
    run -0 texts figure.html
    for label in 'hop 1' 'hop 2' 'no distance' learned convolution correlation 'slice 2'; do
        [[ $output == *" $label Nice "* ]]
    done
}

@test "a figure has the numbers that explain gives, and the deepest shade on the largest" {
    run -0 dymem explain holo 'The [staff] were very rude' method=integrated-gradients --json
    numbers=$(jq -r '.[0].effects[]' <<<"$output" | xargs printf '%+.2f ' | sed 's/[-+]0\.00/0.00/g')
    largest=$(jq '.[0].effects | index(max) + 1' <<<"$output")
    dymem export holo figure.html text='The [staff] were very rude' method=integrated-gradients weights=true
    [[ $(xmllint --xpath '//small/text()' figure.html | tr '\n' ' ') == "$numbers" ]]
    [[ $(xmllint --xpath "string(//td[$largest]/@class)" figure.html) == \
        $(xmllint --xpath 'string(//i[last()]/@class)' figure.html) ]]
    grep -q 'for the predicted label' figure.html
}

@test "a figure is on white unless a theme says otherwise" {
    DYMEM_THEME=dark dymem export holo light.svg text="$TABLE"
    dymem export holo dark.svg text="$TABLE" theme=dark
    grep -q '100%" fill="#ffffff"' light.svg
    grep -q '100%" fill="#[01]' dark.svg
    DYMEM_THEME=safe-dark dymem export holo safe.svg text="$TABLE"
    dymem export holo named.svg text="$TABLE" theme=safe-light
    cmp safe.svg named.svg
}

@test "users' text stays text, and long texts wrap" {
    long="$AWKWARD $(printf 'w%.0s' {1..3000}) $(printf 'good soup %.0s' {1..100}) finis"
    for format in svg html tex; do dymem export holo,tensor long.$format text="$long"; done
    for format in svg html; do
        run -0 texts long.$format
        [[ $output == *'&lt;'*script*寿*👨‍👩‍👧*finis* ]]
    done
    (($(xmllint --xpath 'string(/*/@width)' long.svg) < 1100))
    rsvg-convert long.svg >long.png
    typeset_paper '{article}\usepackage{color}' '\footnotesize\input{long}'
    [[ $(tr -d ' \n' <paper.txt) == *script*'\'*input*5BFF*finis* ]]
}

@test "LaTeX takes any number of figures, in floats and columns, and prior paths" {
    train_dag
    dymem export holo,tensor parts.tex text="$TABLE" hop=all parts=true theme=dark
    dymem export dag paths.tex text='not very good but lovely' method=leave-one-out weights=true
    typeset_paper '[twocolumn]{article}\usepackage{color}' \
        '{\scriptsize\input{parts}}\begin{figure*}\input{paths}\caption{Paths}\end{figure*}\ifdefined\HeatWord\oops\fi'
    grep -q convolution paper.txt
    grep -q 'M+1' paper.txt
}

@test "a run that cannot answer says why, and a figure that cannot be made leaves no file" {
    dymem train "${QUICK[@]}" task=category name=topics >/dev/null 2>&1
    dymem export holo,topics figure.html text='The bar was loud' aspect=bar
    grep -q 'no answer' figure.html
    grep -q 'topics: the model has no category' figure.html
    refuses 1 'has no category' export topics bad.svg text='The bar was loud' aspect=bar
    refuses 2 'give the sentence' export holo bad.html
    refuses 2 'cannot hold attention' export holo bad.csv text="$TABLE"
    refuses 2 'text= does not go with what=curves' export holo bad.svg what=curves text="$TABLE"
    refuses 2 'hop must be' export holo bad.svg text="$TABLE" hop=0
    refuses 2 'not one of' export holo bad.svg text="$TABLE" method=guess
    refuses 2 'pink is not' export holo bad.svg text="$TABLE" theme=pink
    refuses 2 "among the workspace's runs" export holo workspace/runs/bad.svg text="$TABLE"
    [[ -z $(find . -name 'bad.*') ]]
}
