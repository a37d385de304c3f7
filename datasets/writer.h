/* Rows as CSV, TSV or JSON lines, a cell at a time, appended to a string.
 *
 * Users' text stays text wherever the output goes. In CSV and TSV, a cell that a spreadsheet would
 * run as a formula gets a leading apostrophe, and control characters become their visible signs
 * (␛), except that CSV keeps tabs and line feeds, in quotes. JSON loses nothing: it escapes the
 * controls, and <, > and & too, so that it can sit in a page. */
#pragma once

#include "datasets/reader.h"

typedef enum { WRITER_CSV, WRITER_TSV, WRITER_JSONL } WriterFormat;

/* Make one as (Writer){.format = ..., .out = ...}. Empty `out` whenever you like, between rows. */
typedef struct {
    WriterFormat format;
    GString *out;
    bool in_row;      /* the row has begun */
    bool needs_comma; /* and it, or its group, has a cell */
} Writer;

/* Keys are for JSON. In CSV and TSV, write the header as a row of texts. Strings are UTF-8. */

/* NULL is null, or an empty cell. */
void writer_text(Writer *writer, const char *key, const char *text);
void writer_integer(Writer *writer, const char *key, int64_t value);

/* "from" and "to", in code points; both empty if the example has no term. */
void writer_offsets(Writer *writer, const Example *example);

/* With six decimals. Anything outside 0 to 1, such as NAN, is written as NULL is. */
void writer_probability(Writer *writer, const char *key, float value);

/* A cell carried from the input, which is still a number or a list if it was one in JSON. */
void writer_cell(Writer *writer, const char *key, Cell cell);

/* In JSON, the cells between these two form an object. Groups do not nest. */
void writer_begin_group(Writer *writer, const char *key);
void writer_end_group(Writer *writer);

void writer_end_row(Writer *writer);
