#include "datasets/fetch.h"

#include "datasets/partial.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)

typedef struct {
    const CatalogueFile *file;
    Progress *progress;
    int64_t before, total; /* bytes: of the entry's earlier files, and of them all */
    Partial *partial;
    int64_t held;    /* bytes in `partial` */
    GError *failure; /* from a callback */
} Transfer;

static size_t receive(char *bytes, size_t size, size_t count, void *data)
{
    Transfer *transfer = data;
    size *= count;
    if (transfer->held + (int64_t)size > transfer->file->bytes) {
        transfer->held = 0; /* none of it is worth keeping */
        (void)FAIL(&transfer->failure, "%s is not the file expected: it is over %" PRId64 " bytes",
                   transfer->file->url, transfer->file->bytes);
        return 0;
    }
    if (!partial_write(transfer->partial, transfer->held, bytes, size, &transfer->failure))
        return 0;
    transfer->held += size;
    return size;
}

static int tick(void *data, curl_off_t expected G_GNUC_UNUSED, curl_off_t received G_GNUC_UNUSED,
                curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent G_GNUC_UNUSED)
{
    Transfer *transfer = data;
    double fraction = (double)(transfer->before + transfer->held) / transfer->total;
    return transfer->failure || !progress_report(transfer->progress, "downloading",
                                                 MIN(fraction, 1), &transfer->failure);
}

static void start_curl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

/* Asks once for the rest of the file. */
static CURLcode request(Transfer *transfer, char cause[CURL_ERROR_SIZE])
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const long patience_seconds = 30;
    pthread_once(&once, start_curl);
    g_autoptr(CURL) curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, transfer->file->url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "dymem/" DYMEM_VERSION);
    curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, (curl_off_t)transfer->held);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, patience_seconds);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, patience_seconds);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, tick);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    return curl_easy_perform(curl);
}

static bool start_over(Transfer *transfer, GError **error)
{
    transfer->held = 0;
    return partial_clear(transfer->partial, error);
}

/* Asks again for as long as each try gets further. */
static bool download(Transfer *transfer, const char *folder, GError **error)
{
    for (bool restarted = false; transfer->held < transfer->file->bytes;) {
        char cause[CURL_ERROR_SIZE] = "";
        int64_t had = transfer->held;
        CURLcode code = request(transfer, cause);
        if (transfer->failure) {
            g_propagate_error(error, g_steal_pointer(&transfer->failure));
            return false;
        }
        if (code == CURLE_OK)
            break;
        if (code == CURLE_RANGE_ERROR && !restarted) { /* the server cannot resume */
            restarted = true;
            if (!start_over(transfer, error))
                return false;
        } else if (transfer->held == had) {
            return FAIL(error, "cannot download %s (%s); try again, or save that file in %s",
                        transfer->file->url, *cause ? cause : curl_easy_strerror(code), folder);
        }
    }
    return true;
}

static bool download_checked(Transfer *transfer, const char *folder, GError **error)
{
    Partial *partial = transfer->partial;
    transfer->held = lseek(partial->fd, 0, SEEK_END);
    /* If a wrong file began with an earlier attempt's bytes, those may be what is wrong. */
    for (int tries = transfer->held ? 2 : 1; tries; tries--) {
        bool sound = false;
        if (!download(transfer, folder, error) ||
            !catalogue_check(transfer->file, partial->path, &sound, transfer->progress, error)) {
            partial->settled = transfer->held > 0;
            return false;
        }
        if (sound)
            return true;
        if (!start_over(transfer, error))
            return false;
    }
    return FAIL(error, "%s is not the file expected: its SHA-256 is not %s", transfer->file->url,
                transfer->file->sha256);
}

/* Sets `*sound` if the file is here and right. A wrong one is replaced only among the downloads. */
static bool check_present(const Transfer *transfer, const Places *places, bool *sound,
                          GError **error)
{
    g_autofree char *path = catalogue_locate(places, transfer->file);
    g_autofree char *theirs = catalogue_locate(&(Places){0}, transfer->file);
    *sound = false;
    if (path && !catalogue_check(transfer->file, path, sound, transfer->progress, error))
        return false;
    return *sound || !theirs ||
           FAIL(error, "%s, in DYMEM_DATA, is not the file expected: its SHA-256 is not %s", theirs,
                transfer->file->sha256);
}

static bool fetch_file(Transfer *transfer, const Places *places, int *downloaded, GError **error)
{
    bool sound;
    if (!check_present(transfer, places, &sound, error) || sound)
        return sound;
    g_autofree char *path = g_build_filename(places->downloads, transfer->file->path, NULL);
    g_autoptr(Partial) partial = partial_claim(path, transfer->progress, error);
    if (!partial)
        return false;
    if (!check_present(transfer, places, &sound, error) || sound) /* another process may have won */
        return sound;
    transfer->partial = partial;
    if (!download_checked(transfer, places->downloads, error) ||
        !partial_commit(partial, path, error))
        return false;
    ++*downloaded;
    return true;
}

bool fetch_entry(const Places *places, const CatalogueEntry *entry, int *downloaded,
                 Progress *progress, GError **error)
{
    const CatalogueFile *files = (CatalogueFile *)entry->files->data;
    Transfer transfer = {.progress = progress};
    *downloaded = 0;
    for (guint i = 0; i < entry->files->len; i++)
        transfer.total += files[i].bytes;
    for (guint i = 0; i < entry->files->len; transfer.before += files[i++].bytes) {
        transfer.file = &files[i];
        if (files[i].url && !fetch_file(&transfer, places, downloaded, error))
            return false;
        g_autofree char *path = catalogue_locate(places, &files[i]);
        if (!path)
            return FAIL(error, "there is nothing to download; make %s in %s", files[i].path,
                        places->downloads);
    }
    return true;
}
