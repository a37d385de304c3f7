/* Fails the Nth write, for every N. This program's own write(), rename() and so on take the place
 * of the C library's, for GLib too. */
#include "sessions/workbench.h"
#include "sessions/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cmocka.h>

typedef enum {
    FAULT_ONCE,  /* one write fails, half done */
    FAULT_FULL,  /* so do all after it */
    FAULT_DEATH, /* and nothing is deleted either, which is how kill -9 leaves the disk */
} Fault;

static _Atomic Fault fault;
static atomic_int writes, first_to_fail; /* 0 fails none */

static bool fails(void)
{
    int number = ++writes;
    if (!first_to_fail || number < first_to_fail || (number > first_to_fail && fault == FAULT_ONCE))
        return false;
    errno = fault == FAULT_ONCE ? EIO : ENOSPC;
    return true;
}

static bool is_dead(void)
{
    return first_to_fail && writes >= first_to_fail && fault == FAULT_DEATH;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    if (!fails())
        return syscall(SYS_pwrite64, fd, bytes, size, offset);
    if (writes == first_to_fail)
        syscall(SYS_pwrite64, fd, bytes, size / 2, offset);
    return -1;
}

ssize_t write(int fd, const void *bytes, size_t size)
{
    if (fd <= STDERR_FILENO || !fails())
        return syscall(SYS_write, fd, bytes, size);
    if (writes == first_to_fail)
        syscall(SYS_write, fd, bytes, size / 2);
    return -1;
}

int fsync(int fd G_GNUC_UNUSED)
{
    return fails() ? -1 : 0;
}

int fallocate64(int fd G_GNUC_UNUSED, int mode G_GNUC_UNUSED, off64_t offset G_GNUC_UNUSED,
                off64_t size G_GNUC_UNUSED)
{
    return fails() ? -1 : 0;
}

int rename(const char *from, const char *to)
{
    if (fails())
        return -1;
    unlinkat(AT_FDCWD, to, 0); /* or ext4 would wait for the disk, as fsync() here does not */
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char *path)
{
    return is_dead() ? 0 : unlinkat(AT_FDCWD, path, 0);
}

int remove(const char *path)
{
    return unlink(path) == 0 ? 0 : unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static void await(Workbench *workbench, Job *taken)
{
    g_autoptr(Job) job = taken;
    while (job && !job_done(job))
        loop_turn(workbench_loop(workbench), NULL, 0, -1);
}

/* At a speed of 0.01 it takes one step, and then waits. */
static Run *train(Workbench *workbench, const char *name, double speed)
{
    json_auto_t *settings = json_pack("{ss ss ss si si si si sf sf}", "name", name, "train",
                                      "data.csv", "dev", "data.csv", "dim", 4, "batch", 2, "epochs",
                                      3, "checkpoint", 0, "lr", 0.1, "speed", speed);
    return workbench_train(workbench, settings, NULL);
}

static void resume(Workbench *workbench, Run *run)
{
    json_auto_t *settings = json_pack("{si si}", "speed", 0, "checkpoint", 1000);
    await(workbench, workbench_order(workbench, run, ORDER_RESUME, settings, NULL));
}

static GBytes *file_of(const char *run, const char *file)
{
    g_autofree char *path = g_build_filename("workspace", "runs", run, file, NULL);
    char *bytes;
    size_t size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

static void stop_and_resume(void)
{
    Workbench *workbench = workbench_open("workspace", NULL);
    Run *run = train(workbench, "broken", 0.01);
    g_autoptr(Job) job = run_job(run);
    while (job && !job_done(job) && run->epoch == 0)
        loop_turn(workbench_loop(workbench), NULL, 0, -1);
    if (job) {
        job_cancel(job);
        await(workbench, job_ref(job));
    }
    if (run && !run->removed)
        resume(workbench, run);
    workbench_close(workbench);
}

static void refuse_damage(const char *note, void *data G_GNUC_UNUSED)
{
    assert_null(strstr(note, "damaged"));
}

/* Whether the broken run was there to recover. */
static bool recover(GBytes *model, GBytes *curves)
{
    Workbench *workbench = workbench_open("workspace", NULL);
    workbench_on_note(workbench, refuse_damage, NULL);
    bool there = workbench_runs(workbench)->len == 2;
    assert_int_equal(workbench_find(workbench, "whole", NULL)->state, RUN_FINISHED);
    if (there) {
        Run *run = workbench_find(workbench, "broken", NULL);
        resume(workbench, run);
        assert_int_equal(run->state, RUN_FINISHED);
        g_autoptr(GBytes) own_model = file_of("broken", RUN_MODEL);
        g_autoptr(GBytes) own_curves = file_of("broken", RUN_METRICS);
        assert_true(g_bytes_equal(own_model, model));
        assert_true(g_bytes_equal(own_curves, curves));
        json_decref(workbench_remove(workbench, "broken", NULL));
    }
    workbench_close(workbench);
    return there;
}

static void fail_each_write(Fault kind)
{
    g_autoptr(GBytes) model = file_of("whole", RUN_MODEL);
    g_autoptr(GBytes) curves = file_of("whole", RUN_METRICS);
    fault = kind;
    int recovered = 0;
    for (int n = 1, reached = 1; reached; n++) {
        writes = 0;
        first_to_fail = n;
        stop_and_resume();
        reached = writes >= n;
        first_to_fail = 0;
        recovered += recover(model, curves);
    }
    assert_in_range(recovered, 40, 1000);
    g_autoptr(GBytes) after = file_of("whole", RUN_MODEL);
    assert_true(g_bytes_equal(after, model));
}

static void one_failed_write_loses_nothing(void **state G_GNUC_UNUSED)
{
    fail_each_write(FAULT_ONCE);
}

static void a_full_disk_loses_nothing(void **state G_GNUC_UNUSED)
{
    fail_each_write(FAULT_FULL);
}

static void death_at_any_write_loses_nothing(void **state G_GNUC_UNUSED)
{
    fail_each_write(FAULT_DEATH);
}

static int set_up(void **state)
{
    *state = g_dir_make_tmp("dymem-faults-XXXXXX", NULL);
    assert_int_equal(chdir(*state), 0);
    assert_true(g_file_set_contents("data.csv",
                                    "text,label\ngood tea,yes\nbad tea,no\nfine soup,yes\n"
                                    "dire soup,no\ngood wine,yes\nbad wine,no\n",
                                    -1, NULL));
    Workbench *workbench = workbench_open("workspace", NULL);
    await(workbench, run_job(train(workbench, "whole", 0)));
    workbench_close(workbench);
    return 0;
}

static int tear_down(void **state)
{
    g_autofree char *folder = *state;
    return !g_spawn_sync(NULL, (char *[]){"rm", "-r", folder, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                         NULL, NULL, NULL, NULL, NULL, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_failed_write_loses_nothing),
        cmocka_unit_test(a_full_disk_loses_nothing),
        cmocka_unit_test(death_at_any_write_loses_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
