/* Labelling a stream. Every thread does the same: it reads a chunk, labels it, and writes it when
 * the chunks before it are out. A chunk ends early when a pipe has no more, so each line of a
 * conversation is answered at once. */
#include "datasets/unicode.h"
#include "engine/device.h"
#include "sessions/labeller.h"
#include "sessions/material.h"
#include "sessions/sink.h"
#include "sessions/state.h"
#include "sessions/tally.h"

#include <string.h>

typedef struct {
    Workbench *workbench;
    char *output;
    Settings *options; /* whose `train` is the input */
    int stream;
    WriterFormat format;
    bool array; /* the JSON lines are joined into one */
    json_t *tally;
} Order;

typedef struct {
    const Order *order;
    const Predictor *predictor;
    Progress *progress;

    pthread_mutex_t reading; /* guards these */
    Reader *reader;
    GPtrArray *names; /* of the carried columns */
    int64_t chunks_read;
    bool drained;

    pthread_mutex_t writing; /* guards these, and the tally */
    pthread_cond_t turn;
    Sink *sink;
    int64_t chunks_written, elements;
    GError *failure;
} Stream;

static void name_columns(Stream *stream)
{
    labeller_name_columns(stream->predictor->model, reader_columns(stream->reader), stream->names);
}

/* Fills the labeller. False at the end of the input, or with `error` set. */
static bool read_chunk(Stream *stream, Labeller *labeller, GError **error)
{
    if (!progress_report(stream->progress, "predicting", reader_fraction(stream->reader), error))
        return false;
    const Record *record;
    do {
        if (!reader_next(stream->reader, &record, error) || !record)
            return false;
        if (record->cell_count > (int)stream->names->len && stream->order->format == WRITER_JSONL)
            name_columns(stream);
    } while (labeller_take(labeller, record, stream->names) && reader_ready(stream->reader));
    return true;
}

static bool write_rows(Stream *stream, const GString *rows, GError **error)
{
    if (!stream->order->array)
        return sink_write(stream->sink, rows, error);
    g_autoptr(GString) elements = g_string_sized_new(rows->len);
    for (const char *row = rows->str, *end; (end = strchr(row, '\n')); row = end + 1) {
        g_string_append(elements, stream->elements++ ? ",\n" : "[\n");
        g_string_append_len(elements, row, end - row);
    }
    return sink_write(stream->sink, elements, error);
}

static bool write_end(Stream *stream, GError **error)
{
    g_autoptr(GString) end = g_string_new(stream->elements ? "\n]\n" : "[]\n");
    return (!stream->order->array || sink_write(stream->sink, end, error)) &&
           sink_finish(stream->sink, error);
}

/* It takes `failure`, which counts as coming after the chunk's rows. False once anything has
 * failed. */
static bool write_chunk(Stream *stream, int64_t number, const GString *rows, GError *failure)
{
    pthread_mutex_lock(&stream->writing);
    while (stream->chunks_written < number)
        pthread_cond_wait(&stream->turn, &stream->writing);
    if (rows && !stream->failure)
        write_rows(stream, rows, &stream->failure);
    if (!stream->failure)
        stream->failure = g_steal_pointer(&failure);
    bool going = !stream->failure;
    if (!going)
        stream->progress->cancelled = true; /* another thread may be waiting on a pipe */
    stream->chunks_written++;
    pthread_cond_broadcast(&stream->turn);
    pthread_mutex_unlock(&stream->writing);
    g_clear_error(&failure);
    return going;
}

static void *label_chunks(void *data)
{
    Stream *stream = data;
    g_autoptr(Labeller) labeller = labeller_new(stream->predictor, stream->order->format);
    for (bool going = true; going;) {
        GError *failure = NULL;
        pthread_mutex_lock(&stream->reading);
        int64_t number = stream->chunks_read++;
        stream->drained = stream->drained || !read_chunk(stream, labeller, &failure);
        going = !stream->drained;
        pthread_mutex_unlock(&stream->reading);
        const GString *rows = labeller_answer(labeller, failure ? NULL : &failure);
        going &= write_chunk(stream, number, rows, failure);
    }
    pthread_mutex_lock(&stream->writing);
    labeller_tally(labeller, stream->order->tally);
    pthread_mutex_unlock(&stream->writing);
    return NULL;
}

/* A table's header needs the keys of every JSON line, so a file of them is read twice. Any fault in
 * it is met again, in its place among the rows. */
static bool open_input(Stream *stream, const char *path, const ReadOptions *options, GError **error)
{
    Reader *reader = stream->reader = reader_open(path, options, error);
    if (!reader || stream->order->format == WRITER_JSONL || !reader_is_open_ended(reader) ||
        reader_fraction(reader) < 0 || g_str_equal(path, "-"))
        return reader;
    for (const Record *record; reader_next(reader, &record, NULL) && record;)
        if (!progress_report(stream->progress, "finding columns", reader_fraction(reader), error))
            return false;
    name_columns(stream);
    reader_free(reader);
    return (stream->reader = reader_open(path, options, error));
}

static void note_doubts(const Stream *stream)
{
    Workbench *workbench = stream->order->workbench;
    const char *const *columns = reader_columns(stream->reader);
    const char *doubt = reader_doubt(stream->reader);
    if (doubt)
        workbench_post_note(workbench, "%s", doubt);
    if (g_strv_length((char **)columns) <= stream->names->len)
        return;
    g_autofree char *late = g_strjoinv("\", \"", (char **)columns + stream->names->len);
    g_autofree char *shown = unicode_excerpt(late);
    workbench_post_note(workbench,
                        "left out the columns that began after the header was written: \"%s\"; "
                        "format=jsonl keeps them",
                        shown);
}

static bool write_header(Stream *stream, GError **error)
{
    g_autoptr(Labeller) labeller = labeller_new(stream->predictor, stream->order->format);
    name_columns(stream);
    return sink_write(stream->sink, labeller_header(labeller, stream->names), error);
}

static bool label_all(Stream *stream, GError **error)
{
    enum { MOST_THREADS = 16 }; /* reading is one thread's work, and keeps no more than this busy */
    Cores *cores = &stream->order->workbench->cores;
    cores_join(cores);
    int wanted = MIN(cores_grant(cores, stream->order->options->threads), MOST_THREADS);
    pthread_t helpers[MOST_THREADS];
    int count = 0;
    while (count + 1 < wanted && pthread_create(&helpers[count], NULL, label_chunks, stream) == 0)
        count++;
    label_chunks(stream);
    while (count > 0)
        pthread_join(helpers[--count], NULL);
    cores_leave(cores);
    if (stream->failure)
        g_propagate_error(error, stream->failure);
    return !stream->failure;
}

static json_t *parse_lines(const GString *lines)
{
    json_t *rows = json_array();
    for (const char *line = lines->str, *end; (end = strchr(line, '\n')); line = end + 1)
        json_array_append_new(rows,
                              json_loadb(line, end - line, JSON_ALLOW_NUL, NULL) ?: json_null());
    return rows;
}

static json_t *predict(const Predictor *predictor, void *data, Progress *progress, GError **error)
{
    const Order *order = data;
    const char *input = order->options->train;
    ReadOptions options = material_reading(order->options, predictor->model, progress);
    options.unlabelled = true;
    g_autoptr(Predictor) placed = device_predictor(order->options->device, predictor, error);
    if (!placed)
        return NULL;
    g_autoptr(Sink) sink = sink_open(order->output, order->stream, input, progress, error);
    if (!sink)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Stream stream = {.order = order,
                     .predictor = placed,
                     .progress = progress,
                     .reading = PTHREAD_MUTEX_INITIALIZER,
                     .names = names,
                     .writing = PTHREAD_MUTEX_INITIALIZER,
                     .turn = PTHREAD_COND_INITIALIZER,
                     .sink = sink};
    bool done = open_input(&stream, input, &options, error) && write_header(&stream, error) &&
                label_all(&stream, error) && write_end(&stream, error);
    g_autofree char *unlabelled = tally_text(json_object_get(order->tally, "unlabelled"));
    if (*unlabelled && !order->output && order->stream >= 0) /* a stream has no report */
        workbench_post_note(order->workbench, "left without a label: %s", unlabelled);
    if (done)
        note_doubts(&stream);
    reader_free(stream.reader);
    if (!done)
        return NULL;
    if (sink_memory(sink))
        return parse_lines(sink_memory(sink));
    return order->output ? json_deep_copy(order->tally) : json_null();
}

static void order_free(void *data)
{
    Order *order = data;
    g_free(order->output);
    settings_free(order->options);
    json_decref(order->tally);
    g_free(order);
}

static bool choose_format(Prediction prediction, WriterFormat *format, bool *array, GError **error)
{
    static const struct {
        const char *name;
        WriterFormat format;
    } formats[] = {{"csv", WRITER_CSV},
                   {"tsv", WRITER_TSV},
                   {"jsonl", WRITER_JSONL},
                   {"ndjson", WRITER_JSONL},
                   {"json", WRITER_JSONL}};
    const char *dot = prediction.output ? strrchr(prediction.output, '.') : NULL;
    const char *name = prediction.format ?: dot && !strchr(dot, '/') ? dot + 1 : "csv";
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(name, formats[i].name) == 0) {
            bool returned = !prediction.output && prediction.stream < 0;
            *format = returned ? WRITER_JSONL : formats[i].format;
            *array = !returned && g_str_equal(formats[i].name, "json");
            return true;
        }
    return FAIL_USAGE(
        error,
        "predict cannot write %s; name a .csv, .tsv, .json or .jsonl file, or give one of "
        "those as format=",
        name);
}

Job *workbench_predict(Workbench *workbench, Run *run, Prediction prediction)
{
    GError *error = NULL;
    WriterFormat format;
    bool array;
    Settings *options = choose_format(prediction, &format, &array, &error)
                            ? material_locate_test(prediction.options, prediction.input,
                                                   workbench->workspace, &error)
                            : NULL;
    if (!options)
        return job_ready(NULL, error);
    Order *order = g_new(Order, 1);
    *order = (Order){.workbench = workbench,
                     .output = g_strdup(prediction.output),
                     .options = options,
                     .stream = prediction.stream,
                     .format = format,
                     .array = array,
                     .tally = json_pack("{ss ss? si si s{}}", "run", run->name, "output",
                                        prediction.output, "rows", 0, "labelled", 0, "unlabelled")};
    return question_ask(workbench, run, (Question){predict, order, order_free});
}
