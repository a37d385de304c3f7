/* What every format is turned into: named columns, and one row of cells at a time. A format knows
 * its own syntax and nothing else; what the columns mean is the reader's business. */
#pragma once

#include "datasets/input.h"
#include "datasets/reader.h"

typedef struct Table Table;

typedef struct {
    /* Whether the first line that is not blank announces this format. */
    bool (*recognise)(Span line);
    /* Names the columns, with the input at that line. */
    bool (*open)(Table *table, GError **error);
    /* Adds the next row's cells, or sets `ended`. */
    bool (*next)(Table *table, GError **error);
    /* Whether `next` will not wait. NULL for a format that is held whole. */
    bool (*ready)(Table *table);
    void (*close)(void *state);
    Dialect dialect;
    bool made_up_offsets; /* "from" and "to" are not columns of the user's, to be carried */
} Format;

extern const Format semeval_format, json_format, segmented_format, tweets_format, emotions_format,
    delimited_format, plain_format, workbook_format, examples_format;

typedef struct {
    uint32_t start; /* in Table.bytes */
    bool is_json;
} CellPlace;

struct Table {
    const ReadOptions *options;
    Source *source;
    Input *input;
    const Format *format;
    void *state; /* the format's own */
    GPtrArray *names;
    Dialect dialect;   /* where the file says, rather than its format */
    bool open_ended;   /* any row may bring new names */
    const char *doubt; /* a literal: why its format may have been mistaken */
    double fraction;   /* of the rows given, in a format that is held whole; otherwise negative */

    GArray *cells;  /* of CellPlace; a row may have fewer than there are names */
    GString *bytes; /* their texts, each ending in NUL */
    int64_t line;
    bool continues;      /* it is another aspect of the last row */
    const char *problem; /* it is malformed, but the next row can still be read */
    const char *excuse;  /* it is sound, but has nothing to train on */
    bool ended;
};

/* Opens the file in whichever format it is. */
Table *table_open(const char *path, const ReadOptions *options, GError **error);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

bool table_next(Table *table, GError **error);

/* A cell of the row, which its reader may shorten; empty if the row has no such cell. */
char *table_cell(const Table *table, int column);

/* For formats. */
void table_name(Table *table, const char *const *names);
void table_clear_row(Table *table);
bool table_row_is_blank(const Table *table);
void table_add(Table *table, Span text);

/* Adds a term's two offsets, which count code points, given its bytes in `text`. */
void table_add_offsets(Table *table, const char *text, size_t begin, size_t end);

/* A cell in pieces: append to `bytes` between these two. */
void table_begin_cell(Table *table);
void table_end_cell(Table *table);

/* Reads the next line that is not blank, as the row's first; if there is none, sets `ended`. */
bool table_start_row(Table *table, Span *line, GError **error);

/* The first line that is not blank, or its start: a document may be one line of any length. */
bool table_glance(Table *table, Span *line, GError **error);

/* Whether looking a line ahead would wait on a sender who may be waiting for an answer. */
bool table_must_answer(Table *table);

/* A `ready` for formats of one line a row, where blank lines are passed over. */
bool table_line_is_ready(Table *table);

/* Whether the line, which need not be UTF-8, matches a regular expression. */
bool table_line_matches(Span line, const char *pattern);
