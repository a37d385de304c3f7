/* What the models attend to: one hop in the Train view, and all that is asked for in its own. */
#include "tui/panels/attention.h"

#include <math.h>

enum { TIMELINE_FROM = 9 }; /* rows */
enum { STEADY_FROM = 70 };  /* columns; with fewer, the words need them all */

/* ---- Rows out of sight ---- */

/* The index of the first row that is sure to end below that many lines, or else their count. */
static size_t first_beyond(json_t *rows, int width, int lines)
{
    enum { WORD_LEAST = 2 }; /* columns */
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        int words = json_array_size(json_object_get(row, "words"));
        lines -= json_object_get(row, "label") ? 1 + words * WORD_LEAST / (width + 2) : 0;
        if (lines < 0)
            break;
    }
    return i;
}

/* The rows of enough sentences to overflow that many lines, as there may be hundreds of pins. */
static json_t *rows_within(const Attention *attention, int width, int lines)
{
    json_t *rows = attention_rows(attention), *leading = json_array(), *row;
    size_t last = first_beyond(rows, width, lines), i;
    json_t *text = json_object_get(json_array_get(rows, last), "text");
    json_array_foreach (rows, i, row) {
        if (i > last && !json_equal(json_object_get(row, "text"), text))
            break;
        json_array_append(leading, row);
    }
    return leading;
}

/* ---- Frames ---- */

static Canvas draw_frame(Canvas canvas, const Scene *scene, const Heat *heat, const char *advice)
{
    Canvas inside = canvas_frame(canvas, heat->title);
    if (!heat->row_count)
        panel_placeholder(inside, scene->run ? advice : NO_RUN_ADVICE);
    return inside;
}

/* On a frame's lower edge from the right, and then on its upper one, as many as fit. */
static void draw_keys(Canvas frame, const Heat *heat, int taken, const char *note)
{
    int starts[] = {2, text_width(heat->title) + 4}, rows[] = {frame.height - 1, 0};
    int ends[] = {frame.width - 2 - taken, frame.width - 2};
    const HeatKey last = {note, .after = ""};
    for (int i = 0; i < heat->key_count + (note != NULL); i++) {
        const HeatKey *key = i < heat->key_count ? &heat->keys[i] : &last;
        int width = draw_heat_key(canvas_hidden(frame), key);
        int edge = key == &last || ends[0] - width < starts[0];
        if (!width || ends[edge] - width < starts[edge])
            continue;
        draw_heat_key(canvas_from(frame, ends[edge] - width, rows[edge]), key);
        ends[edge] -= width + 2;
    }
}

/* ---- In the Train view ---- */

static Heat *one_hop(Canvas canvas, const Scene *scene)
{
    json_auto_t *rows = rows_within(scene->desk->attention, canvas.width, canvas.grid->height);
    return heat_new(rows, (HeatOptions){.hop = scene->desk->hop - 1});
}

/* With a gap, there is one above and below too. */
static int draw_spaced(Canvas inside, const Heat *heat, HeatStyle style)
{
    return draw_heat(canvas_from(inside, 0, style.gap), heat, style) + 2 * style.gap;
}

int panel_attention_rows(Canvas canvas, const Scene *scene, bool airy)
{
    g_autoptr(Heat) heat = one_hop(canvas, scene);
    Canvas inside = canvas_frame(canvas_hidden(canvas), "");
    if (!heat->row_count)
        return airy ? 5 : 2; /* as for two aspects, so that little moves when they come */
    return draw_spaced(inside, heat, (HeatStyle){.gap = airy});
}

void panel_attention(Canvas canvas, const Scene *scene)
{
    static const char more[] = "more in view 2";
    g_autoptr(Heat) heat = one_hop(canvas, scene);
    Canvas inside =
        draw_frame(canvas, scene, heat, "explain a sentence, with its [terms] in brackets");
    bool airy = draw_spaced(canvas_hidden(inside), heat, (HeatStyle){.gap = 1}) <= inside.height;
    bool cut = draw_spaced(inside, heat, (HeatStyle){.gap = airy}) > inside.height;
    if (cut)
        panel_footnote(canvas, more);
    draw_keys(canvas, heat, cut ? text_width(more) + 4 : 0, NULL);
}

/* ---- Fitting the figure to its room ---- */

typedef struct {
    Heat *heat;
    HeatStyle style;
    int rows;
} Fit;

static void fit_clear(Fit *fit)
{
    g_clear_pointer(&fit->heat, heat_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fit, fit_clear)

/* Whether the rows are sure to overflow in any style, so that none need be tried. */
static bool overflows(Canvas canvas, json_t *rows)
{
    return first_beyond(rows, canvas.width, canvas.height) < json_array_size(rows);
}

/* The roomiest style that fits; failing that, one to scroll. */
static Fit fit_styles(Canvas canvas, Heat *heat, bool effects)
{
    static const HeatStyle styles[] = {{.gap = 1, .verdicts = VERDICTS_ALL},
                                       {.gap = 1, .verdicts = VERDICTS_BESIDE},
                                       {.gap = 0, .verdicts = VERDICTS_BESIDE}};
    Fit fit = {heat, .rows = G_MAXINT};
    bool compared = heat->row_count && *heat->rows->run && !effects;
    size_t last = G_N_ELEMENTS(styles) - 1;
    for (size_t i = overflows(canvas, heat->source) ? last : 0;
         i <= last && fit.rows > canvas.height; i++) {
        fit.style = styles[i];
        if (compared) /* models are easier to compare with nothing between their verdicts */
            fit.style.verdicts = VERDICTS_ONE;
        fit.style.paths = DETAIL_FULL;
        fit.style.steady = canvas.width >= STEADY_FROM;
        fit.rows = draw_heat(canvas_hidden(canvas), heat, fit.style);
    }
    return fit;
}

static Fit fit_heat(Canvas canvas, const Attention *attention, json_t *rows)
{
    bool effects = attention->method != METHOD_ATTENTION;
    HeatOptions options = attention->options;
    if (options.hop != FITTING_HOPS)
        return fit_styles(canvas, heat_new(rows, options), effects);
    if (!overflows(canvas, rows)) {
        options.hop = EVERY_HOP;
        Fit fit = fit_styles(canvas, heat_new(rows, options), effects);
        if (fit.rows <= canvas.height)
            return fit;
        fit_clear(&fit);
    }
    options.hop = LAST_HOP;
    return fit_styles(canvas, heat_new(rows, options), effects);
}

/* ---- The mouse ---- */

typedef struct {
    Targets *targets;
    json_t *rows;
} Pointing;

static void offer_word(Canvas area, const HeatRow *row, int word, void *data)
{
    const Pointing *pointing = data;
    size_t index = 0;
    while (json_array_get(pointing->rows, index) != row->source)
        index++;
    targets_add(pointing->targets, area, GESTURE_CLICK, "aspect %d row=%zu", word + 1, index + 1);
    targets_add(pointing->targets, area, GESTURE_DRAG, "aspect ..%d row=%zu", word + 1, index + 1);
}

static void draw_fit(Canvas canvas, const Attention *attention, Fit fit, Targets *targets)
{
    Pointing pointing = {targets, attention_rows(attention)};
    if (targets && attention_has_aspects(attention)) {
        targets_add(targets, canvas, GESTURE_RIGHT_CLICK, "aspect all");
        fit.style.on_word = attention_categories(attention) ? NULL : offer_word;
        fit.style.data = &pointing;
    }
    draw_heat(canvas, fit.heat, fit.style);
}

int panel_attention_bare(Canvas canvas, const Attention *attention, Targets *targets)
{
    g_auto(Fit) fit = fit_heat(canvas, attention, attention_rows(attention));
    draw_fit(canvas, attention, fit, targets);
    return fit.rows;
}

/* ---- The Attention view ---- */

/* The categories to choose from, scrolled to keep the chosen one in sight. */
static void draw_categories(Canvas canvas, const Scene *scene, const char *const *categories)
{
    json_auto_t *asked = attention_asked(scene->desk->attention);
    const char *chosen = json_string_value(json_object_get(asked, "aspect")) ?: "";
    int start = canvas_text(canvas, 0, 0, INK_MUTED, "knows "), first = 0, x = start;
    for (int i = 0; categories[i]; i++) {
        x += text_width(categories[i]) + 2;
        first = x > canvas.width && !g_ascii_strcasecmp(categories[i], chosen) ? i : first;
    }
    x = start;
    for (int i = first; categories[i] && x < canvas.width; i++) {
        g_autofree char *name = g_strdup_printf(" %s ", categories[i]);
        Pen pen = INK_ACCENT | (g_ascii_strcasecmp(categories[i], chosen) ? 0 : REVERSE);
        int end = canvas_fit(canvas, x, 0, canvas.width - x, pen, name);
        targets_add(scene->targets, canvas_part(canvas, x, 0, end - x, 1), GESTURE_CLICK,
                    "aspect %d", i + 1);
        x = end;
    }
}

/* Nobody should credit a model with what its distance term does. */
static const char *distance_note(Canvas frame, const Heat *heat)
{
    static const char full[] = "includes a distance term; see Alt-i";
    for (int i = 0; !heat->options.parts && i < heat->row_count; i++) {
        json_t *source = heat->rows[i].source, *parts = json_object_get(source, "parts");
        if (json_object_get(json_array_get(parts, 0), "distance") && heat->hop_count)
            return text_width(heat->title) + text_width(full) + 8 <= frame.width
                       ? full
                       : "with distance term";
    }
    return NULL;
}

void panel_hops(Canvas canvas, Scene *scene)
{
    const Attention *attention = scene->desk->attention;
    const char *const *categories = attention_categories(attention);
    Canvas inside = canvas_frame(canvas_hidden(canvas), "");
    Timeline timeline = attention_timeline(attention);
    int above = categories != NULL, below = 0;
    if (timeline.run && (inside.height >= TIMELINE_FROM || isfinite(attention->epoch)))
        below = 1 + (timeline.caveat && isfinite(attention->epoch));
    Canvas room = canvas_part(inside, 0, above, inside.width, inside.height - above - below);
    int reach = scene->scroll + (MAX(scene->desk->pages, 0) + 2) * room.height;
    json_auto_t *rows = rows_within(attention, room.width, reach);
    g_auto(Fit) fit = fit_heat(room, attention, rows);
    scene->desk->attention->cramped = fit.heat->options.hop == LAST_HOP;

    inside = draw_frame(canvas, scene, fit.heat, "type a sentence, with its [terms] in brackets");
    room = canvas_part(inside, 0, above, room.width, room.height);
    if (categories)
        draw_categories(inside, scene, categories);
    if (below)
        panel_timeline(canvas_part(inside, 0, inside.height - below, inside.width, below),
                       attention, scene->targets);
    int margin = fit.rows < room.height;
    draw_fit(canvas_from(panel_scroll(canvas, room, scene, fit.rows), 0, margin), attention, fit,
             scene->targets);
    draw_keys(canvas, fit.heat, fit.rows > room.height ? text_width("PgUp ↑  PgDn ↓") + 4 : 0,
              distance_note(canvas, fit.heat));
}
