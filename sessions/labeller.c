#include "sessions/labeller.h"

#include "engine/inference.h"
#include "sessions/tally.h"

#include <math.h>
#include <string.h>

enum { CHUNK_RECORDS = 512, CHUNK_BYTES = 256 << 10 };

#define PROBLEM_NO_TERM "no known term in the text"
#define PROBLEM_NO_CATEGORY "no category found"
#define PROBLEM_CATEGORY "unknown category"

typedef struct {
    const char *name;
    Cell cell;
} NamedCell;

/* A record, or one of the rows that it becomes. */
typedef struct {
    Example example;
    int64_t row;
    const char *problem;
    guint first_cell, cell_count;
    int sample;
} Entry;

struct Labeller {
    const Model *model;
    Inference *inference;
    Writer writer;

    GStringChunk *store;
    size_t stored;
    GArray *records, *cells; /* of Entry and NamedCell */

    Tokens *tokens;
    Corpus *corpus;
    GArray *rows, *found;  /* of Entry and Example */
    GArray *probabilities; /* of float, by sample and label */

    int64_t written;
    json_t *problems; /* a tally */
};

Labeller *labeller_new(const Predictor *predictor, WriterFormat format)
{
    Labeller *labeller = g_new(Labeller, 1);
    *labeller = (Labeller){.model = predictor->model,
                           .inference = inference_new(predictor, PURPOSE_ANSWER),
                           .writer = {.format = format, .out = g_string_new(NULL)},
                           .store = g_string_chunk_new(CHUNK_BYTES / 4),
                           .records = g_array_new(false, false, sizeof(Entry)),
                           .cells = g_array_new(false, false, sizeof(NamedCell)),
                           .tokens = tokens_new(),
                           .corpus = corpus_new(),
                           .rows = g_array_new(false, false, sizeof(Entry)),
                           .found = g_array_new(false, false, sizeof(Example)),
                           .probabilities = g_array_new(false, false, sizeof(float)),
                           .problems = json_object()};
    return labeller;
}

void labeller_free(Labeller *labeller)
{
    inference_free(labeller->inference);
    g_string_free(labeller->writer.out, true);
    g_string_chunk_free(labeller->store);
    g_array_unref(labeller->records);
    g_array_unref(labeller->cells);
    tokens_free(labeller->tokens);
    corpus_free(labeller->corpus);
    g_array_unref(labeller->rows);
    g_array_unref(labeller->found);
    g_array_unref(labeller->probabilities);
    json_decref(labeller->problems);
    g_free(labeller);
}

/* ---- Columns ---- */

static const char *const own_columns[] = {"row",   "text",          "aspect",  "from", "to",
                                          "label", "probabilities", "problem", NULL};

static bool is_own_column(const Model *model, const char *name)
{
    g_autofree char *folded = g_ascii_strdown(name, -1);
    return g_strv_contains(own_columns, folded) ||
           (g_str_has_prefix(folded, "p_") && model_label(model, name + 2) != NO_LABEL);
}

void labeller_name_columns(const Model *model, const char *const *columns, GPtrArray *names)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; columns[i]; i++) {
        if (i == names->len) {
            GString *name = g_string_new(columns[i]);
            if (is_own_column(model, name->str))
                g_string_prepend(name, "input_");
            size_t stem = name->len;
            for (guint number = i + 1; g_hash_table_contains(taken, name->str); number++)
                g_string_append_printf(g_string_truncate(name, stem), "_%u", number);
            g_ptr_array_add(names, g_string_free(name, false));
        }
        g_hash_table_add(taken, names->pdata[i]);
    }
}

static bool has_aspect(const Labeller *labeller)
{
    return labeller->model->settings->task != TASK_MESSAGE ||
           labeller->writer.format == WRITER_JSONL;
}

static bool has_offsets(const Labeller *labeller)
{
    return labeller->model->settings->task == TASK_TERM;
}

const GString *labeller_header(Labeller *labeller, const GPtrArray *names)
{
    Writer *writer = &labeller->writer;
    g_string_truncate(writer->out, 0);
    if (writer->format == WRITER_JSONL)
        return writer->out;
    writer_text(writer, NULL, "row");
    writer_text(writer, NULL, "text");
    if (has_aspect(labeller))
        writer_text(writer, NULL, "aspect");
    if (has_offsets(labeller)) {
        writer_text(writer, NULL, "from");
        writer_text(writer, NULL, "to");
    }
    writer_text(writer, NULL, "label");
    for (int k = 0; k < labeller->model->label_count; k++) {
        g_autofree char *name = g_strconcat("p_", labeller->model->labels[k], NULL);
        writer_text(writer, NULL, name);
    }
    writer_text(writer, NULL, "problem");
    for (guint i = 0; i < names->len; i++)
        writer_text(writer, NULL, names->pdata[i]);
    writer_end_row(writer);
    return writer->out;
}

static void write_answer(Labeller *labeller, const float *p)
{
    Writer *writer = &labeller->writer;
    const Model *model = labeller->model;
    writer_text(writer, "label", p ? model->labels[likeliest(p, model->label_count)] : NULL);
    if (!p && writer->format == WRITER_JSONL) {
        writer_text(writer, "probabilities", NULL);
        return;
    }
    writer_begin_group(writer, "probabilities");
    for (int k = 0; k < model->label_count; k++)
        writer_probability(writer, model->labels[k], p ? p[k] : NAN);
    writer_end_group(writer);
}

static void write_row(Labeller *labeller, const Entry *row)
{
    Writer *writer = &labeller->writer;
    writer_integer(writer, "row", row->row);
    writer_text(writer, "text", row->example.text);
    if (has_aspect(labeller))
        writer_text(writer, "aspect", row->example.aspect);
    if (has_offsets(labeller))
        writer_offsets(writer, &row->example);
    write_answer(labeller, row->problem
                               ? NULL
                               : &g_array_index(labeller->probabilities, float,
                                                row->sample * labeller->model->label_count));
    writer_text(writer, "problem", row->problem);
    for (guint i = 0; i < row->cell_count; i++) {
        const NamedCell *named = &g_array_index(labeller->cells, NamedCell, row->first_cell + i);
        writer_cell(writer, named->name, named->cell);
    }
    writer_end_row(writer);

    labeller->written++;
    if (row->problem)
        tally_add(labeller->problems, row->problem, 1);
}

/* ---- Chunks ---- */

static const char *keep(Labeller *labeller, const char *text)
{
    if (!text)
        return NULL;
    size_t size = strlen(text);
    labeller->stored += size;
    return g_string_chunk_insert_len(labeller->store, text, (gssize)size);
}

bool labeller_take(Labeller *labeller, const Record *record, const GPtrArray *names)
{
    const Example *example = &record->example;
    Entry entry = {.example = {keep(labeller, example->text), keep(labeller, example->aspect),
                               example->begin, example->end, NULL},
                   .row = record->row,
                   .problem = record->problem,
                   .first_cell = labeller->cells->len,
                   .cell_count = names->len};
    for (guint i = 0; i < names->len; i++) {
        Cell cell = (int)i < record->cell_count ? record->cells[i] : (Cell){0};
        cell.text = keep(labeller, cell.text);
        g_array_append_val(labeller->cells, ((NamedCell){names->pdata[i], cell}));
    }
    g_array_append_val(labeller->records, entry);
    return labeller->records->len < CHUNK_RECORDS && labeller->stored < CHUNK_BYTES;
}

/* Turns a record into rows, and those that can be answered into samples. */
static void encode(Labeller *labeller, Entry row)
{
    const Model *model = labeller->model;
    row.sample = corpus_size(labeller->corpus);
    if (!row.problem && !row.example.aspect && model->settings->task != TASK_MESSAGE) {
        g_array_set_size(labeller->found, 0);
        int count = model_encode_found(model, row.example.text, labeller->tokens, labeller->corpus,
                                       labeller->found, labeller->store);
        for (int i = 0; i < count; i++, row.sample++) {
            row.example = g_array_index(labeller->found, Example, i);
            g_array_append_val(labeller->rows, row);
        }
        if (count > 0)
            return;
        row.problem = model->terms ? PROBLEM_NO_TERM : PROBLEM_NO_CATEGORY;
    }
    if (!row.problem && model->detector && !model_category(model, row.example.aspect))
        row.problem = PROBLEM_CATEGORY;
    if (!row.problem)
        model_encode(model, &row.example, labeller->tokens, labeller->corpus);
    g_array_append_val(labeller->rows, row);
}

static void keep_probabilities(const Reply *reply, void *data)
{
    Labeller *labeller = data;
    g_array_append_vals(labeller->probabilities, reply->probabilities,
                        labeller->model->label_count);
}

const GString *labeller_answer(Labeller *labeller, GError **error)
{
    for (guint i = 0; i < labeller->records->len; i++)
        encode(labeller, g_array_index(labeller->records, Entry, i));
    if (!inference_run(labeller->inference, labeller->corpus, 1, keep_probabilities, labeller,
                       error))
        return NULL;
    g_string_truncate(labeller->writer.out, 0);
    for (guint i = 0; i < labeller->rows->len; i++)
        write_row(labeller, &g_array_index(labeller->rows, Entry, i));

    g_string_chunk_clear(labeller->store);
    labeller->stored = 0;
    corpus_clear(labeller->corpus);
    GArray *const arrays[] = {labeller->records, labeller->cells, labeller->rows,
                              labeller->probabilities};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_set_size(arrays[i], 0);
    return labeller->writer.out;
}

void labeller_tally(const Labeller *labeller, json_t *tally)
{
    tally_add(tally, "rows", labeller->written);
    tally_add(tally, "labelled",
              labeller->written -
                  tally_merge(json_object_get(tally, "unlabelled"), labeller->problems));
}
