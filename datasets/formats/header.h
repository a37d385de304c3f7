/* Finding a table's header among its first rows, below any title or notes. */
#pragma once

#include "datasets/formats/table.h"

typedef struct {
    int64_t line;  /* of the best row so far; 0 before any */
    int score;     /* how like a header it is */
    bool has_text; /* it names a column of texts */
    bool has_more; /* it names other columns that a table of texts would have */
    guint width;
    int64_t first_line, previous_line, last_line; /* of the rows that were not blank */
} Header;

/* Judges the table's current row, which may be the last line split another way. True if it is the
 * best yet; the table then has its names. */
bool header_consider(Header *header, Table *table);

/* Whether later rows need not be looked at. */
bool header_is_settled(const Header *header, const Table *table);

/* Whether the current row is the header again, as where two files were joined. */
bool header_is_repeated(const Table *table);
