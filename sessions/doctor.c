/* What this machine will compute with. */
#include "engine/cpu/blas.h"
#include "engine/cpu/cpu.h"
#include "engine/cpu/fft.h"
#include "engine/cuda/cuda.h"
#include "sessions/state.h"

#include <sys/utsname.h>

static char *processor_name(void)
{
    g_autofree char *text = NULL;
    g_autoptr(GRegex) line = g_regex_new("^model name\\s*: (.*)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL) &&
        g_regex_match(line, text, 0, &match))
        return g_match_info_fetch(match, 1);
    struct utsname system;
    return g_strdup(uname(&system) == 0 ? system.machine : "unknown");
}

/* Where a folder of share/ really is. */
static char *shipped(const Workbench *workbench, const char *folder)
{
    g_autofree char *path = g_build_filename(workbench->workspace->places.share, folder, NULL);
    char resolved[PATH_MAX];
    return g_filename_display_name(realpath(path, resolved) ?: path);
}

json_t *workbench_doctor(const Workbench *workbench)
{
    g_autofree char *processor = processor_name();
    g_autofree char *workspace = g_filename_display_name(workbench->workspace->folder);
    g_autofree char *share = shipped(workbench, ""), *manual = shipped(workbench, "doc");
    g_autofree char *examples = shipped(workbench, "lua");
    g_autofree char *gpu = cuda_describe();
    return json_pack("{ss ss si ss ss ss ss ss ss ss ss ss ss}", "version", DYMEM_VERSION, "cpu",
                     processor, "cores", workbench->cores.total, "kernel", cpu_backend()->name,
                     "blas", blas_version(), "blas_core", blas_core(), "blas_check",
                     blas_check() ? "ok" : "wrong product; set OPENBLAS_CORETYPE=Haswell", "fft",
                     fft_version(), "gpu", gpu, "workspace", workspace, "share", share, "manual",
                     manual, "examples", examples);
}
