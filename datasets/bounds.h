/* What the readers refuse, all far beyond real use. The manual's "Limits" states the same. */
#pragma once

enum {
    MAX_ROW_BYTES = 4 << 20, /* a line, or the lines of one quoted row */
    MAX_TEXT_BYTES = 100000,
    MAX_DOCUMENT_BYTES = 1 << 30, /* formats that are held whole: XML, JSON documents, workbooks */
    MAX_COLUMNS = 16384,
    MAX_LABELS = 1000,
    MAX_LABEL_BYTES = 200,
    MAX_VECTOR_DIM = 16384,
    MAX_VECTOR_WORDS = 50000000,
};
