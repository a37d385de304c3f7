/* An .xlsx workbook: a zip of XML parts. xl/workbook.xml names the sheets, its .rels gives their
 * parts, and most texts are indices into a part of shared strings. The sheet that is read is the
 * one with the best header. Cells are taken as stored, so a date is its serial number. */
#include "datasets/bounds.h"
#include "datasets/formats/header.h"
#include "datasets/formats/xml.h"

typedef struct {
    GStringChunk *store;
    GHashTable *parts;  /* by relationship id */
    GPtrArray *sheets;  /* names and parts, in turn */
    GPtrArray *strings; /* the shared ones */
    const char *strings_part;
    Xml *xml; /* the part being read */
} Workbook;

static bool open_part(Table *table, const char *part, GError **error)
{
    Workbook *book = table->state;
    Span document;
    g_clear_pointer(&book->xml, xml_free);
    input_restart(table->input);
    if (!source_select(table->source, part, error) || !input_rest(table->input, &document, error))
        return false;
    g_autofree char *name = g_strdup_printf("%s: %s", source_name(table->source), part);
    book->xml = xml_new(document, name, false);
    table->line = 0;
    table->ended = false;
    return true;
}

static bool visit_part(Table *table, const char *part, const char *name,
                       void (*visit)(Workbook *book, const xmlNode *element), GError **error)
{
    Workbook *book = table->state;
    if (!open_part(table, part, error))
        return false;
    for (const xmlNode *element;; visit(book, element)) {
        if (!xml_next(book->xml, name, &element, error))
            return false;
        if (!element)
            return true;
    }
}

static void visit_relationship(Workbook *book, const xmlNode *element)
{
    g_autofree char *path = g_canonicalize_filename(xml_attribute(element, "Target"), "/xl");
    char *part = g_string_chunk_insert(book->store, path + 1);
    g_hash_table_insert(book->parts,
                        g_string_chunk_insert(book->store, xml_attribute(element, "Id")), part);
    if (g_str_has_suffix(xml_attribute(element, "Type"), "/sharedStrings"))
        book->strings_part = part;
}

static void visit_sheet(Workbook *book, const xmlNode *element)
{
    char *part = g_hash_table_lookup(book->parts, xml_attribute(element, "id"));
    if (!part)
        return;
    g_autofree char *name = unicode_excerpt(xml_attribute(element, "name"));
    g_ptr_array_add(book->sheets, g_string_chunk_insert(book->store, name));
    g_ptr_array_add(book->sheets, part);
}

/* Excel writes a control character as _x000D_, and a text that looks like that with _x005F_. */
static void unescape(GString *text, size_t start)
{
    enum { ESCAPE_BYTES = 7 };
    char *out = text->str + start;
    for (const char *at = out; *at;) {
        bool escape = at[0] == '_' && at[1] == 'x' &&
                      strspn(at + 2, "0123456789ABCDEFabcdef") == 4 && at[6] == '_';
        gunichar character = escape ? strtoul(at + 2, NULL, 16) : 0;
        if (!character || !g_unichar_validate(character)) {
            *out++ = *at++;
            continue;
        }
        at += ESCAPE_BYTES;
        if (character != '\r' || *at != '\n')
            out += g_unichar_to_utf8(character, out);
    }
    g_string_truncate(text, out - text->str);
}

/* A string is runs of text, and perhaps a guide to their sound, which is no part of it. */
static void append_string(GString *out, const xmlNode *string)
{
    size_t start = out->len;
    for (const xmlNode *run = string; (run = xml_find(string, run, "t"));)
        if (!xml_is(run->parent, "rPh"))
            xml_append_text(out, run);
    unescape(out, start);
}

static void visit_string(Workbook *book, const xmlNode *element)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_string(text, element);
    g_ptr_array_add(book->strings, g_string_chunk_insert(book->store, text->str));
}

static void add_cell(Table *table, const xmlNode *cell)
{
    const Workbook *book = table->state;
    const char *type = xml_attribute(cell, "t");
    GString *bytes = table->bytes;
    size_t start = bytes->len;
    table_begin_cell(table);
    if (g_str_equal(type, "inlineStr"))
        append_string(bytes, cell);
    else
        xml_append_text(bytes, xml_find(cell, cell, "v"));
    bool filled = bytes->len > start;
    size_t number = strtoul(bytes->str + start, NULL, 10);
    if (filled && g_str_equal(type, "b")) {
        g_string_append(g_string_truncate(bytes, start), number ? "TRUE" : "FALSE");
    } else if (filled && g_str_equal(type, "s")) {
        if (number >= book->strings->len)
            table->problem = "a cell refers to a text that the workbook lacks";
        else if (start > MAX_ROW_BYTES)
            table->problem = "the row is too long";
        else
            g_string_append(g_string_truncate(bytes, start), book->strings->pdata[number]);
    }
    table_end_cell(table);
}

/* From 1 for A; 0 when the cell does not say. */
static guint column_of(const xmlNode *cell)
{
    guint column = 0;
    for (const char *at = xml_attribute(cell, "r"); g_ascii_isupper(*at); at++)
        column = MIN(column * 26 + (*at - 'A' + 1), MAX_COLUMNS);
    return column;
}

/* Reads the next row that is not blank. */
static bool read_row(Table *table, GError **error)
{
    const Workbook *book = table->state;
    do {
        const xmlNode *row;
        table_clear_row(table);
        if (!xml_next(book->xml, "row", &row, error))
            return false;
        if ((table->ended = !row))
            return true;
        int64_t number = g_ascii_strtoll(xml_attribute(row, "r"), NULL, 10);
        table->line = MAX(table->line + 1, MIN(number, INT32_MAX));
        for (const xmlNode *cell = row; (cell = xml_find(row, cell, "c"));) {
            for (guint column = column_of(cell); table->cells->len + 1 < column;)
                table_add(table, span_of(""));
            add_cell(table, cell);
        }
    } while (table_row_is_blank(table));
    return true;
}

static bool find_header(Table *table, const char *part, Header *header, GError **error)
{
    if (!open_part(table, part, error))
        return false;
    while (!table->ended && !header_is_settled(header, table)) {
        if (!read_row(table, error))
            return false;
        header_consider(header, table);
    }
    return true;
}

static bool choose_sheet(Table *table, const char **part, GError **error)
{
    const Workbook *book = table->state;
    const char *file = source_name(table->source), *wanted = source_sheet(table->source);
    const char *chosen = NULL, *rival = NULL;
    int best = 0;
    for (guint i = 0; i < book->sheets->len; i += 2) {
        const char *name = book->sheets->pdata[i];
        Header header = {0};
        if (wanted && !g_str_equal(name, wanted))
            continue;
        if (!find_header(table, book->sheets->pdata[i + 1], &header, error))
            return false;
        if (header.score > best) {
            best = header.score;
            chosen = name;
            rival = NULL;
            *part = book->sheets->pdata[i + 1];
        } else if (header.score == best && header.has_text) {
            rival = name;
        }
    }
    if (rival)
        return FAIL(error, "%s: sheets \"%s\" and \"%s\" both hold texts; name one, as in %s:%s",
                    file, chosen, rival, file, chosen);
    return chosen || FAIL(error, "%s: %s", file,
                          wanted ? "there is no such sheet, or it is empty" : "it is empty");
}

static bool workbook_open(Table *table, GError **error)
{
    Workbook *book = table->state = g_new0(Workbook, 1);
    book->store = g_string_chunk_new(1 << 16);
    book->parts = g_hash_table_new(g_str_hash, g_str_equal);
    book->sheets = g_ptr_array_new();
    book->strings = g_ptr_array_new();
    const char *part = NULL;
    Header header = {0};
    if (!visit_part(table, "xl/_rels/workbook.xml.rels", "Relationship", visit_relationship,
                    error) ||
        !visit_part(table, "xl/workbook.xml", "sheet", visit_sheet, error) ||
        (book->strings_part && !visit_part(table, book->strings_part, "si", visit_string, error)) ||
        !choose_sheet(table, &part, error) || !find_header(table, part, &header, error) ||
        !open_part(table, part, error))
        return false;
    while (!table->ended && table->line < header.line)
        if (!read_row(table, error))
            return false;
    return true;
}

static bool workbook_next(Table *table, GError **error)
{
    if (!read_row(table, error))
        return false;
    /* A cell beyond the header cannot have slipped there, as in CSV: its column has no name. */
    guint width = table->cells->len;
    while (width > table->names->len && !*table_cell(table, width - 1))
        width--;
    while (table->names->len < width)
        table_name(table, (const char *[]){"", NULL});
    if (header_is_repeated(table))
        table->excuse = PROBLEM_HEADER;
    table->fraction = xml_fraction(((Workbook *)table->state)->xml);
    return true;
}

static void workbook_close(void *state)
{
    Workbook *book = state;
    g_string_chunk_free(book->store);
    g_hash_table_unref(book->parts);
    g_ptr_array_unref(book->sheets);
    g_ptr_array_unref(book->strings);
    xml_free(book->xml);
    g_free(book);
}

const Format workbook_format = {
    .open = workbook_open,
    .next = workbook_next,
    .close = workbook_close,
};
