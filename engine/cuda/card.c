#include "engine/cuda/card.h"

#include <dlfcn.h>
#include <pthread.h>

static char *module_path(void)
{
    const char *given = g_getenv("DYMEM_CUDA_MODULE");
    if (given)
        return g_canonicalize_filename(given, NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return g_canonicalize_filename("../dymem-cuda.so", program ? program : "/dymem");
}

static Problem open_card(Card *card)
{
    g_autofree char *path = module_path();
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return "this build has no CUDA module; build it again with nvcc on PATH";
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const Driver *driver = module ? dlsym(module, DRIVER_SYMBOL) : NULL;
    if (!driver)
        return dlerror();
    if (strcmp(driver->version, DYMEM_VERSION) != 0 || driver->call_size != sizeof(Call))
        return "the CUDA module is from another version of dymem";
    Problem problem = driver->open(card->name, sizeof card->name);
    card->driver = problem ? NULL : driver;
    return problem;
}

/* CUDA's own state belongs to the process, and so must this; it is written once. */
static Card the_card;

static void find_card(void)
{
    Problem problem = open_card(&the_card);
    if (problem)
        the_card.absence = g_utf8_make_valid(problem, -1);
}

const Card *card_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_card);
    return &the_card;
}
