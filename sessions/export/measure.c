#include "sessions/export/measure.h"

#include <math.h>
#include <string.h>

enum { PAGE = 1000, LEAST_ROOM = 400, GUTTER = 12 };

/* In ems. */
static double letter_width(gunichar letter)
{
    enum { EMOJI_STYLE = 0xfe0f, FIRST_SYMBOL = 0x2190 };
    if (letter < 0x80 && strchr(" fijlrtI.,:;!'|()[]/\\-", (int)letter))
        return 0.34;
    if (letter < 0x80 && strchr("mwMW@%", (int)letter))
        return 0.94;
    if (g_unichar_iszerowidth(letter))
        return letter == EMOJI_STYLE ? 0.25 : 0;
    if (g_unichar_iswide(letter))
        return g_unichar_isalpha(letter) ? 1 : 1.3;
    if (letter >= FIRST_SYMBOL || letter == U'—' || letter == U'…')
        return 1.05;
    return (g_unichar_isupper(letter) ? 0.72 : 0.57) + (letter > 0xff ? 0.08 : 0);
}

static double text_ems(const char *text)
{
    double width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += letter_width(g_utf8_get_char(text));
    return width;
}

int measure_cell(const PlateCell *cell)
{
    if (!cell->text)
        return 0;
    double width =
        text_ems(cell->text) * (cell->style & STYLE_PATH ? PLATE_SMALL_TYPE : PLATE_TYPE);
    if (cell->style & STYLE_NUMBER)
        width += (text_ems(" ") + text_ems(cell->number.text)) * PLATE_SMALL_TYPE;
    return (int)ceil(width * (cell->style & STYLE_BOLD ? 1.08 : 1)) + 2 * PLATE_PADDING;
}

static int widest(const Panel *panel, int column)
{
    int width = 0;
    for (int line = 0; line < panel->lines; line++)
        width = MAX(width, measure_cell(panel_cell(panel, line, column)));
    return width;
}

int measure_column(const Plate *plate, const Panel *panel, int column)
{
    int width = widest(panel, column);
    for (int i = 0; column < PLATE_LABELS && i < plate->panel_count; i++)
        width = MAX(width, widest(&plate->panels[i], column));
    bool word = column >= PLATE_LABELS && column < PLATE_LABELS + panel->words;
    return width && !word ? width + GUTTER : width;
}

int measure_wrap(const Plate *plate, const Panel *panel, int first)
{
    int room = PAGE;
    for (int i = 0; i < PLATE_LABELS + (first ? 0 : PLATE_VERDICTS); i++)
        room -= measure_column(plate, panel, i < PLATE_LABELS ? i : panel->words + i);
    room = MAX(room, LEAST_ROOM);
    int end = first;
    for (; end < panel->words; end++) {
        room -= widest(panel, PLATE_LABELS + end);
        if (room < 0 && end > first)
            break;
    }
    return end;
}
