/* The page that every scene is set on: margins, a heading, a caption, and a last row that is empty
 * unless the speaker is typing or has to be told something. */
#include "tui/stage.h"

#include "sessions/fields.h"
#include "tui/draw/banner.h"
#include "tui/draw/prose.h"
#include "tui/stage/slides.h"

enum { ROOMY_FROM = 20, ROWS_PER_SCALE = 24 }; /* rows */

static Canvas cut_top(Canvas *canvas, int rows)
{
    Canvas part = canvas_part(*canvas, 0, 0, canvas->width, MIN(rows, canvas->height));
    *canvas = canvas_part(*canvas, 0, rows, canvas->width, canvas->height - rows);
    return part;
}

/* Headings are large only if all of the deck's can be, each on one line. */
static bool headings_fit(Canvas canvas, const Deck *deck, int scale)
{
    int one_line = draw_banner(canvas_hidden(canvas), INK_TEXT, "I", scale, false);
    bool all = one_line;
    for (const Slide *slide = deck->slides; all && slide < deck->slides + deck->count; slide++)
        all = slide->kind == SLIDE_TITLE || !*text_at(slide->fields, "heading") ||
              draw_banner(canvas_hidden(canvas), INK_TEXT, text_at(slide->fields, "heading"), scale,
                          false) == one_line;
    return all;
}

static int draw_heading(Canvas canvas, const Talk *talk, bool may_be_large)
{
    const char *heading = text_at(talk_slide(talk)->fields, "heading");
    for (int scale = may_be_large * canvas.grid->height / ROWS_PER_SCALE; scale > 0 && *heading;
         scale--)
        if (headings_fit(canvas, talk->deck, scale))
            return draw_banner(canvas, INK_ACCENT, heading, scale, false) + scale;
    int y = draw_prose(canvas, heading, (ProseStyle){.pen = INK_ACCENT | BOLD});
    if (!y)
        return 0;
    canvas_fill(canvas, 0, y, canvas.width, INK_FAINT, U'─');
    canvas_fill(canvas, 0, y, y > 1 ? canvas.width : text_width(heading), INK_ACCENT, U'━');
    return y + 1 + (canvas.grid->height >= ROOMY_FROM);
}

static void draw_caption(Canvas *canvas, const Slide *slide)
{
    const char *caption = text_at(slide->fields, "caption");
    bool title = slide->kind == SLIDE_TITLE;
    ProseStyle style = {title ? INK_MUTED : INK_TEXT, .centred = title};
    int rows = MIN(draw_prose(canvas_hidden(*canvas), caption, style), canvas->height / 3);
    draw_prose(canvas_cut_bottom(canvas, rows), caption, style);
    canvas_cut_bottom(canvas, rows && canvas->grid->height >= ROOMY_FROM);
}

static int caption_rows(Canvas canvas, const Slide *slide)
{
    Canvas rest = canvas_hidden(canvas);
    draw_caption(&rest, slide);
    return canvas.height - rest.height;
}

/* Returns what is left. To keep the figure whole the heading shrinks, then the caption goes, and
 * then the heading. */
static Canvas draw_surround(Canvas canvas, const Scene *scene)
{
    const Talk *talk = scene->desk->talk;
    const Slide *slide = talk_slide(talk);
    int spare = slide->kind == SLIDE_ATTENTION
                    ? canvas.height - slide_attention_least_rows(canvas, scene)
                    : G_MAXINT;
    bool captioned = !exhibit_has_strayed(&talk->exhibit); /* it is about the deck's sentence */
    int caption = captioned ? caption_rows(canvas, slide) : 0;
    bool large = draw_heading(canvas_hidden(canvas), talk, true) + caption <= spare;
    int heading = draw_heading(canvas_hidden(canvas), talk, large);
    if (slide->kind != SLIDE_TITLE && heading <= spare)
        cut_top(&canvas, draw_heading(canvas, talk, large));
    if (captioned && heading + caption <= spare)
        draw_caption(&canvas, slide);
    return canvas;
}

/* ---- The speaker's line ---- */

static int line_rows(Canvas canvas, const Scene *scene)
{
    return MIN(panel_prompt_rows(canvas, scene), MAX(canvas.height / 3, 1));
}

static void draw_offer(Canvas line, const Scene *scene, int x)
{
    const char *offer = talk_offer(scene->desk->talk);
    if (offer && !*scene->prompt.line && !scene->prompt.label &&
        !console_wants_more(scene->console))
        canvas_fit(line, x, 0, line.width - x, INK_MUTED, offer);
}

/* The last answer, and the prompt straight after it: the back of a room cannot see the bottom. */
static void draw_console(Canvas canvas, const Stage *stage, Scene *scene, int *cursor_x,
                         int *cursor_y)
{
    const char *name;
    const Job *job = console_awaited(scene->console, &name);
    int rows = line_rows(canvas, scene), room = MAX(canvas.height - rows - 1, 0);
    int needed =
        log_draw_answer(scene->log, canvas_part(canvas, 0, 0, canvas.width, room), stage->log_from);
    cut_top(&canvas, MIN(needed, room));
    Canvas status = cut_top(&canvas, needed > 0 || job);
    if (job)
        draw_job_progress(status, name, job);
    else if (needed > room)
        canvas_text(status, 0, 0, INK_MUTED, "… Ctrl-T shows the rest");
    Canvas line = cut_top(&canvas, rows);
    panel_prompt(line, scene, cursor_x, cursor_y);
    draw_offer(line, scene, *cursor_x - line.x);
    panel_choices(canvas, scene);
}

static void draw_notice(Canvas canvas, const Stage *stage, const Scene *scene)
{
    const Talk *talk = scene->desk->talk;
    const char *notice = stage->ending ? STAGE_ENDING : stage->hint;
    if (!notice && talk_slide(talk)->kind == SLIDE_ATTENTION)
        notice = log_error_since(scene->log, MAX(stage->log_heard, stage->log_from));
    notice = notice ?: talk->next ? "reloading…" : talk->complaint;
    if (!notice && !stage->keyed && stage->takes == 1)
        notice = STAGE_WAYS_ON;
    if (notice)
        canvas_fit(canvas, MAX(canvas.width - text_width(notice), 0), 0, canvas.width, INK_MUTED,
                   notice);
}

/* ---- The page ---- */

static void draw_slide(Canvas canvas, const Stage *stage, Scene *scene, int *cursor_x,
                       int *cursor_y)
{
    const Slide *slide = talk_slide(scene->desk->talk);
    canvas = draw_surround(canvas, scene);
    switch (slide->kind) {
    case SLIDE_TITLE: slide_draw_title(canvas, slide); break;
    case SLIDE_TEXT: slide_draw_text(canvas, slide); break;
    case SLIDE_TRAIN: slide_draw_training(canvas, scene); break;
    case SLIDE_CURVES: slide_draw_curves(canvas, scene); break;
    case SLIDE_CONFUSION: slide_draw_confusion(canvas, slide); break;
    case SLIDE_ATTENTION: slide_draw_attention(canvas, scene); break;
    case SLIDE_PROMPT: draw_console(canvas, stage, scene, cursor_x, cursor_y); break;
    }
}

void stage_draw(Stage *stage, Canvas canvas, Scene *scene, int *cursor_x, int *cursor_y)
{
    Talk *talk = scene->desk->talk;
    if (stage->takes != talk->takes)
        stage->log_from = log_length(scene->log);
    stage->takes = talk->takes;
    exhibit_follow(&talk->exhibit);
    scene->prompt = prompt_state();
    if (stage->holds_b)
        scene->prompt = (PromptState){.line = "b", .point = 1};
    g_array_set_size(scene->targets, 0);
    *cursor_x = *cursor_y = -1;
    if (talk->blank)
        return;

    bool title = talk_slide(talk)->kind == SLIDE_TITLE;
    int side = MAX(canvas.width / (title ? 12 : 8) - 6, 1), top = canvas.height / ROOMY_FROM;
    canvas = canvas_part(canvas, side, top, canvas.width - 2 * side, canvas.height - top);
    if (talk_slide(talk)->kind == SLIDE_ATTENTION && (*scene->prompt.line || scene->prompt.label)) {
        scene->prompt.label = scene->prompt.label ?: "› ";
        panel_prompt(canvas_cut_bottom(&canvas, line_rows(canvas, scene)), scene, cursor_x,
                     cursor_y);
    } else {
        draw_notice(canvas_cut_bottom(&canvas, 1), stage, scene);
    }
    canvas_cut_bottom(&canvas, top > !title);
    draw_slide(canvas, stage, scene, cursor_x, cursor_y);
    outlines_sweep(scene->outlines);
}
