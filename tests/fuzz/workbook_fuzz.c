/* A zip's checksums would stop every mutation at the door, so the input is a workbook's parts, each
 * ending in a line feed, and is zipped here. */
#include "tests/fuzz/fuzz.h"

#include <archive.h>
#include <archive_entry.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const parts[] = {"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/s",
                                        "xl/1", "xl/2"};
    g_auto(MemoryFile) file = memory_file("", 0);
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    archive_write_open_fd(zip, file.fd);
    for (size_t i = 0, at = 0; i < G_N_ELEMENTS(parts) && at < size; i++) {
        const uint8_t *end = memchr(data + at, '\n', size - at) ?: data + size;
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, parts[i]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_write_header(zip, entry);
        archive_write_data(zip, data + at, end - data - at);
        archive_entry_free(entry);
        at = end - data + 1;
    }
    archive_write_free(zip);
    check_reading(file.path, size);
    return 0;
}
