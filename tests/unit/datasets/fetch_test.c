/* Downloads, from a server on loopback that each test starts and that follows a script. */
#include "tests/unit/datasets/support.h"

#include "datasets/fetch.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <unistd.h>

#define CONTENT "text,label\na,x\nb,y\n"

/* One reply for each request, in turn. */
#define WHOLE "HTTP/1.0 200 OK\r\nContent-Length: 19\r\n\r\n" CONTENT
#define CUT "HTTP/1.0 200 OK\r\nContent-Length: 19\r\n\r\ntext,label\n"
#define REST "HTTP/1.0 206 Partial\r\nContent-Range: bytes 11-18/19\r\n\r\na,x\nb,y\n"
#define MOVED "HTTP/1.0 302 Found\r\nLocation: /moved\r\n\r\n"
#define MISSING "HTTP/1.0 404 Not Found\r\n\r\nsorry"
#define WRONG "HTTP/1.0 200 OK\r\n\r\ntext,label\na,x\nb,z\n"
#define ENDLESS "HTTP/1.0 200 OK\r\n\r\n" CONTENT CONTENT
#define REPLIES(...) ((const char *[]){__VA_ARGS__, NULL})

static const Places places = {.share = ".", .downloads = "downloads"};

typedef struct {
    int socket;
    const char *const *replies;
    GString *log; /* "/PATH" or "/PATH@OFFSET" for each request */
} Server;

static void *serve(void *data)
{
    Server *server = data;
    for (int client; (client = accept(server->socket, NULL, NULL)) >= 0; close(client)) {
        char request[2048] = "";
        for (ssize_t held = 0, count = 1; count > 0 && !strstr(request, "\r\n\r\n"); held += count)
            count = read(client, request + held, sizeof request - 1 - held);
        const char *path = request + strlen("GET "), *range = strstr(request, "bytes=");
        g_string_append_len(server->log, path, strcspn(path, " "));
        if (range)
            g_string_append_printf(server->log, "@%ld", strtol(range + strlen("bytes="), NULL, 10));
        const char *reply = *server->replies ? *server->replies++ : "";
        send(client, reply, strlen(reply), MSG_NOSIGNAL);
    }
    return NULL;
}

static void write_catalogue(int port)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, CONTENT, -1);
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d/a", port);
    json_auto_t *catalogue = json_pack(
        "{s:i, s:{s:{s:s, s:s, s:s, s:[{s:s, s:s, s:s, s:s, s:i}]}}}", "version", 1, "entries",
        "toy", "title", "Toy", "credit", "Us", "terms", "Free", "files", "part", "train", "path",
        "toy/a.csv", "url", url, "sha256", hash, "bytes", (int)strlen(CONTENT));
    assert_int_equal(json_dump_file(catalogue, "other.json", 0), 0);
}

/* Fetches the toy set, and checks the requests made and the error, if one is expected. */
static void check_fetch(const char *const *replies, Progress *progress, const char *requests,
                        const char *complaint)
{
    Server server = {socket(AF_INET, SOCK_STREAM, 0), replies, g_string_new(NULL)};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    pthread_t thread;
    assert_false(bind(server.socket, (struct sockaddr *)&address, size) ||
                 listen(server.socket, 4) ||
                 getsockname(server.socket, (struct sockaddr *)&address, &size));
    write_catalogue(ntohs(address.sin_port));
    assert_int_equal(pthread_create(&thread, NULL, serve, &server), 0);

    GError *error = NULL;
    int downloaded;
    g_autoptr(CatalogueEntry) entry = catalogue_entry(&places, "toy", NULL);
    bool fetched = fetch_entry(&places, entry, &downloaded, progress, &error);
    shutdown(server.socket, SHUT_RDWR);
    pthread_join(thread, NULL);
    close(server.socket);

    assert_error_says(&error, complaint ?: "(no error)");
    assert_int_equal(fetched, !complaint);
    assert_int_equal(downloaded, fetched && *requests);
    assert_described(g_string_free(server.log, false), requests);
    if (!fetched) {
        assert_false(g_file_test("downloads/toy/a.csv", G_FILE_TEST_EXISTS));
        return;
    }
    g_autofree char *path = NULL;
    assert_true(catalogue_find(&places, "toy", "train", &path, NULL));
    assert_described(describe_dataset(path, (ReadOptions){0}), "message; a = x; b = y");
    assert_int_equal(scratch_count("downloads/toy", ".partial"), 0);
}

static void follows_a_redirect_and_fetches_once(void **state G_GNUC_UNUSED)
{
    check_fetch(REPLIES(MOVED, WHOLE), NULL, "/a/moved", NULL);
    check_fetch(REPLIES(WHOLE), NULL, "", NULL);
    scratch_write("downloads/toy/a.csv", "damaged");
    check_fetch(REPLIES(WHOLE), NULL, "/a", NULL);
}

static void resumes_a_cut_connection(void **state G_GNUC_UNUSED)
{
    check_fetch(REPLIES(CUT, REST), NULL, "/a/a@11", NULL);
}

static void resumes_at_the_next_call(void **state G_GNUC_UNUSED)
{
    check_fetch(REPLIES(CUT), NULL, "/a/a@11", "try again, or save that file in downloads");
    check_fetch(REPLIES(REST), NULL, "/a@11", NULL);
}

static void starts_over_where_it_cannot_resume(void **state G_GNUC_UNUSED)
{
    check_fetch(REPLIES(CUT, WHOLE, WHOLE), NULL, "/a/a@11/a", NULL);
    assert_int_equal(unlink("downloads/toy/a.csv"), 0);
    scratch_write("downloads/toy/a.csv.partial", "not the top");
    check_fetch(REPLIES(REST, WHOLE), NULL, "/a@11/a", NULL);
}

static void keeps_nothing_wrong(void **state G_GNUC_UNUSED)
{
    check_fetch(REPLIES(WRONG), NULL, "/a", "its SHA-256 is not");
    assert_int_equal(scratch_count("downloads/toy", ""), 0);
    check_fetch(REPLIES(ENDLESS), NULL, "/a", "it is over 19 bytes");
    assert_int_equal(scratch_count("downloads/toy", ""), 0);
    check_fetch(REPLIES(MISSING), NULL, "/a", "cannot download http://127.0.0.1:");
    check_fetch(REPLIES(WHOLE), &(Progress){.cancelled = true}, "...", "cancelled");
    assert_int_equal(scratch_count("downloads/toy", ""), 0);
}

static void uses_files_that_are_already_here(void **state G_GNUC_UNUSED)
{
    assert_int_equal(g_mkdir_with_parents("data/toy", 0777), 0);
    scratch_write("data/toy/a.csv", "edited");
    check_fetch(REPLIES(WHOLE), NULL, "", "data/toy/a.csv, in DYMEM_DATA, is not the file");
    scratch_write("data/toy/a.csv", CONTENT);
    check_fetch(REPLIES(WHOLE), NULL, "", NULL);

    assert_false(g_mkdir_with_parents("downloads", 0777) ||
                 rename("data/toy/a.csv", "downloads/a.csv"));
    check_fetch(REPLIES(WHOLE), NULL, "", NULL);
}

static void says_how_to_get_what_is_absent(void **state G_GNUC_UNUSED)
{
    GError *error = NULL;
    char *path;
    write_catalogue(1); /* nothing here connects */
    assert_false(catalogue_find(&places, "toy", "train", &path, &error));
    assert_error_says(&error, "run \"dymem fetch toy\", or save http://127.0.0.1:1/a in downloads");
    assert_true(catalogue_find(&places, "toy", "dev", &path, &error) && !path);
    assert_false(catalogue_find(&places, "tyo", "train", &path, &error));
    assert_error_says(&error, "has no \"tyo\"; it has toy");
    g_auto(GStrv) vectors = catalogue_names(&places, "vectors");
    assert_null(*vectors);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(follows_a_redirect_and_fetches_once),
        SCRATCH_TEST(resumes_a_cut_connection),
        SCRATCH_TEST(resumes_at_the_next_call),
        SCRATCH_TEST(starts_over_where_it_cannot_resume),
        SCRATCH_TEST(keeps_nothing_wrong),
        SCRATCH_TEST(uses_files_that_are_already_here),
        SCRATCH_TEST(says_how_to_get_what_is_absent),
    };
    g_setenv("DYMEM_CATALOGUE", "other.json", true);
    g_setenv("DYMEM_DATA", "data", true);
    g_setenv("no_proxy", "127.0.0.1", true);
    return cmocka_run_group_tests_name("fetch", tests, NULL, NULL);
}
