/* A plate as a LaTeX fragment. Only TeX knows the font and the width of the line, so the fragment
 * lists columns of cells, and its macros measure and wrap them. */
#include "sessions/export/formats.h"
#include "sessions/export/plate.h"

#include <string.h>

/* A page can break only between boxes, so a taller panel is cut into several. */
enum { MOST_LINES = 40 };

enum { REPLACEMENT = 0xfffd }; /* which LuaTeX takes for broken input */

/* It makes no register and leaves no definition, so a document can hold any number of them. Its
 * boxes are: 0 a cell or a column, 2 the line so far, 4 the labels, 6 the verdicts and 8 a term. */
static const char macros[] =
    "% An attention figure, to \\input. It needs \\usepackage{color}, or xcolor.\n"
    "% It wraps to \\linewidth, in the font that is in force.\n"
    "\\par\\begingroup\n"
    "\\fboxsep=0pt \\parindent=0pt \\parskip=0pt\n"
    "% A character beyond ASCII, or its code point if pdfLaTeX cannot set it.\n"
    "\\def\\TextSymbolUnavailable#1{?}\n"
    "\\def\\HeatChar#1#2{\\ifdefined\\Umathcode#2\\else\\ifcsname "
    "u8:\\detokenize{#2}\\endcsname#2\\else\n"
    "  \\ifx\\relax#1\\relax\\else{\\fboxsep=1pt\\fbox{\\tiny#1}}\\fi\\fi\\fi}\n"
    "\\def\\HeatTerm#1{\\setbox8\\hbox{#1}\\rlap{\\vrule width\\wd8 height-.4ex depth.5ex}\\box8}\n"
    "% A cell is an ink, a rule above and a text. #1 is the glue before each, #2 the cells.\n"
    "\\def\\HeatColumn#1#2{\\def\\HeatWidth{0pt}\\def\\HeatGap{}%\n"
    "  \\def\\HeatCell##1##2##3{\\setbox0\\hbox{\\kern.2em##3\\kern.2em}%\n"
    "    \\ifdim\\wd0>\\HeatWidth\\edef\\HeatWidth{\\the\\wd0}\\fi}#2%\n"
    "  \\def\\HeatGap{\\kern.7ex}%\n"
    "  \\def\\HeatCell##1##2##3{\\hbox{\\colorbox{heat-shade##1}{\\color{heat-ink##1}\\strut\n"
    "    \\rlap{\\raise\\dimexpr\\ht\\strutbox-##2pt\\hbox{\\vrule width\\HeatWidth "
    "height##2pt}}%\n"
    "    \\hbox to\\HeatWidth{\\kern.2em#1##3\\hss\\kern.2em}}}\\kern1pt}%\n"
    "  \\setbox0\\vbox{\\offinterlineskip#2}}\n"
    "\\def\\HeatSide#1#2{\\HeatColumn{}{#2}\\setbox#1\\hbox{\\unhbox#1\\box0\\kern.4em}}\n"
    "\\long\\def\\HeatBand#1{\\nointerlineskip\\hbox{\\colorbox{heat-shade0}{\\vbox{\\kern.6ex\n"
    "  \\hbox to\\linewidth{#1\\hfil}\\kern.6ex}}}\\penalty0\\kern-.2pt}\n"
    "\\def\\HeatLine{\\HeatBand{\\copy4\\box2\\ifx\\HeatFirst\\relax\\else\\copy6\\fi}%\n"
    "  \\let\\HeatFirst\\relax}\n"
    "\\def\\HeatPanel{\\setbox2\\hbox{}\\setbox4\\hbox{}\\setbox6\\hbox{\\kern1em}"
    "\\def\\HeatFirst{}}\n"
    "\\def\\HeatWord#1{\\HeatColumn\\hss{#1}%\n"
    "  "
    "\\ifdim\\wd2>0pt\\ifdim\\dimexpr\\wd0+\\wd2+\\wd4\\ifx\\HeatFirst\\relax\\else+\\wd6\\fi>"
    "\\linewidth\n"
    "    \\HeatLine\\fi\\fi\n"
    "  \\setbox2\\hbox{\\unhbox2\\box0\\kern1pt}}\n"
    "\\def\\HeatSwatch#1{{\\color{heat-shade#1}\\vrule width.8em height1.6ex depth.2ex}}\n"
    "\\def\\HeatNote#1#2{\\HeatBand{\\kern.2em\\vbox{\\hsize\\dimexpr\\linewidth-."
    "4em\\linewidth\\hsize\n"
    "  \\leftskip0pt\\rightskip0pt "
    "plus1fil\\parshape0\\everypar{}\\noindent\\color{heat-ink#1}\\strut#2\\strut\\par}}}\n";

static void put_text(GString *out, const char *text)
{
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        char one[8] = "";
        g_unichar_to_utf8(letter, one);
        if (g_unichar_iscntrl(letter) || !g_unichar_isdefined(letter) || letter == REPLACEMENT)
            g_string_append_printf(out, "\\fbox{\\tiny %04X}", letter);
        else if (g_unichar_iszerowidth(letter))
            g_string_append_printf(out, "\\HeatChar{}{%s}", one);
        else if (letter >= 0x80)
            g_string_append_printf(out, "\\HeatChar{%04X}{%s}", letter, one);
        else if (strchr("\"`'-,", (int)letter)) /* ligatures, and babel's shorthands */
            g_string_append_printf(out, "\\mbox{\\char%u}", letter);
        else
            escape_latex(out, one);
    }
}

static void put_cell(GString *out, const PlateCell *cell)
{
    g_string_append_printf(
        out, "\\HeatCell{%d}{%d}{{%s%s%s%s{", cell->ink, (cell->style & STYLE_PATH) != 0,
        cell->style & STYLE_PATH ? "\\tiny" : "", cell->style & STYLE_BOLD ? "\\bfseries" : "",
        cell->style & STYLE_ITALIC ? "\\itshape" : "",
        cell->style & STYLE_UNDERLINE ? "\\HeatTerm" : "");
    put_text(out, cell->text ?: "");
    g_string_append(out, "}}");
    if (cell->style & STYLE_NUMBER)
        g_string_append_printf(out, "\\,{\\tiny$%s$}", cell->number.text);
    g_string_append(out, "}%\n");
}

static void put_column(GString *out, const char *macro, const Panel *panel, int column, int first,
                       int end)
{
    bool empty = true;
    for (int line = first; line < end; line++)
        empty &= !panel_cell(panel, line, column)->text;
    if (empty)
        return;
    g_string_append_printf(out, "%s{%%\n", macro);
    for (int line = first; line < end; line++) {
        g_string_append(out, line > first && g_array_index(panel->opens, bool, line) ? "  \\HeatGap"
                                                                                     : "  ");
        put_cell(out, panel_cell(panel, line, column));
    }
    g_string_append(out, "}\n");
}

static void put_lines(GString *out, const Panel *panel, int first, int end)
{
    int verdicts = PLATE_LABELS + panel->words;
    g_string_append(out, "\\HeatPanel\n");
    for (int column = 0; column < PLATE_LABELS; column++)
        put_column(out, "\\HeatSide4", panel, column, first, end);
    for (int column = verdicts; column < panel_columns(panel); column++)
        put_column(out, "\\HeatSide6", panel, column, first, end);
    for (int column = PLATE_LABELS; column < verdicts; column++)
        put_column(out, "\\HeatWord", panel, column, first, end);
    g_string_append(out, "\\HeatLine\n");
}

static void define_colour(GString *out, const char *name, Ink ink, Rgb colour)
{
    g_string_append_printf(out, "\\definecolor{heat-%s%d}{RGB}{%d,%d,%d}\n", name, ink,
                           colour >> 16, colour >> 8 & 0xff, colour & 0xff);
}

static void put_legend(const Plate *plate, GString *out)
{
    const Heat *heat = plate->heat;
    g_string_append_printf(out, "\\HeatNote{%d}{%%\n", INK_MUTED);
    for (const HeatKey *key = heat->keys; key < heat->keys + heat->key_count; key++) {
        put_text(g_string_append(out, key->ink_count ? "  \\mbox{" : "  {"), key->before);
        for (int i = 0; i < key->ink_count; i++)
            g_string_append_printf(out, "%s\\HeatSwatch{%d}", i ? "" : " ", key->inks[i]);
        put_text(g_string_append_c(out, ' '), key->after);
        g_string_append(out, "}\\quad\n");
    }
    g_string_append(out, "}\n");
    for (guint i = 0; i < plate->notes->len; i++) {
        g_string_append_printf(out, "\\HeatNote{%d}{", INK_MUTED);
        put_text(out, plate->notes->pdata[i]);
        g_string_append(out, "}\n");
    }
}

void plate_write_latex(const Plate *plate, GString *out)
{
    g_string_append(out, macros);
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        define_colour(out, "ink", ink, plate_paint(plate, ink).text);
        define_colour(out, "shade", ink, plate_paint(plate, ink).ground);
    }
    put_text(g_string_append(out, "\\HeatNote{0}{\\bfseries "), plate->heat->title);
    g_string_append(out, "}\n");
    for (const Panel *panel = plate->panels; panel < plate->panels + plate->panel_count; panel++)
        for (int first = 0; first < panel->lines; first += MOST_LINES)
            put_lines(out, panel, first, MIN(first + MOST_LINES, panel->lines));
    put_legend(plate, out);
    g_string_append(out, "\\endgroup\n");
}
