/* Every format of examples that is a single file, plain or compressed. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(MemoryFile) file = memory_file(data, size);
    check_reading(file.path, size);
    return 0;
}
