/* Any file of texts, a record at a time. The format is taken from the content; the manual's page on
 * data lists them. Formats made of lines stream in constant memory, and from a pipe each record is
 * handed over as soon as it is complete. */
#pragma once

#include "datasets/example.h"
#include "datasets/progress.h"

#include <jansson.h>

/* How to read a file. Zero means "work it out" in every field. */
typedef struct {
    Task task;
    const char *labels; /* the labels to keep, with commas between; by default all but "conflict" */
    const char *encoding;
    const char *text_column, *aspect_column, *label_column;
    const char *known_columns[3]; /* the same three from training, used where the file has them */
    bool unlabelled; /* for prediction: labels and aspects may be absent, and plain lines will do */
    Progress *progress; /* cancelling it ends a wait for a pipe, with ERROR_CANCELLED */
} ReadOptions;

typedef struct {
    const char *text;
    bool is_json; /* it was a JSON number, list or the like, and `text` is its source */
} Cell;

typedef struct {
    Example example; /* `text` is never NULL; `aspect` and `label` are when the row has none */
    int64_t row;     /* the source row, from 1; the records of one line or sentence share it */
    int64_t line;    /* where the row starts; 0 within a JSON document, where that is not known */
    const char *problem; /* why this row cannot be used, as a string literal; or NULL */
    const Cell *cells;   /* the other columns: all but the text and the aspect */
    int cell_count;
} Record;

typedef struct Reader Reader;

/* Reads as far as the header. `path` is "-" for standard input. It borrows `options`. */
Reader *reader_open(const char *path, const ReadOptions *options, GError **error);
void reader_free(Reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

/* `*record` lasts until the next call of this function, and is NULL at the end. */
bool reader_next(Reader *reader, const Record **record, GError **error);

/* Whether reader_next() will return without waiting for a pipe. When in doubt it says no. */
bool reader_ready(Reader *reader);

/* The names of a record's cells, ending in NULL. JSON lines add to them, at the end, when
 * a key first appears far down, and so do cells beyond a workbook's header. The array lasts until
 * reader_next(); each name, until the end. */
const char *const *reader_columns(const Reader *reader);

/* The names of the columns in use, as {"text", "aspect", "label"}, and the rest as "unused". */
json_t *reader_roles(const Reader *reader);

/* Whether a row's keys are its own, as in JSON lines. */
bool reader_is_open_ended(const Reader *reader);

/* Why the file may have been read in the wrong way, as a string literal; or NULL. */
const char *reader_doubt(const Reader *reader);

/* The task asked for, or else the one that the file implies. TASK_AUTO if the columns leave it open
 * whether aspects are terms: those that stand in their texts then have offsets. */
Task reader_task(const Reader *reader);

/* Which published set's conventions the file follows. */
typedef enum { DIALECT_NONE, DIALECT_SEGMENTED, DIALECT_TWEETS, DIALECT_STANCE } Dialect;
Dialect reader_dialect(const Reader *reader);

/* How much has been read, from 0 to 1; negative for a pipe. */
double reader_fraction(const Reader *reader);

/* What messages call the file. */
const char *reader_name(const Reader *reader);

/* Gives up over the last record: puts its place, "FILE:LINE: ", before the error's message. */
void reader_blame(Reader *reader, GError **error);

/* A hash of the unpacked content, once all has been read. */
char *reader_checksum(const Reader *reader);

#define PROBLEM_EMPTY "empty text"
#define PROBLEM_LONG "text too long"
#define PROBLEM_ABSENT "term not in the text"
#define PROBLEM_OFFSETS "bad offsets"
#define PROBLEM_NO_TARGET "no target"
#define PROBLEM_HEADER "repeated header"
#define PROBLEM_TOTAL "row of totals"
#define PROBLEM_DELETED "tweet not available"
#define PROBLEM_NO_OPINION "sentence without aspects"
