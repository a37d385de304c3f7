/* usage: checker RUNS SETTING=VALUE...
 *
 * Trains RUNS models at once with the engine alone, each on its own thread, and prints the first
 * one's scores and the time of an epoch as JSON. With no arguments it names the card. Vectors are
 * imported into $DYMEM_WORKSPACE, or else the current folder. */
#include "engine/cuda/cuda.h"
#include "engine/device.h"
#include "tests/cuda/study.h"

#include <pthread.h>

typedef struct {
    const Study *study;
    Trainer *trainer;
    pthread_barrier_t *warm; /* the first epoch builds the graphs, and is not timed */
    pthread_t thread;
    int cores;
    double began, ended, loss;
    GError *error;
} Trial;

static double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void train_epoch(Trial *trial)
{
    int steps = trainer_steps_per_epoch(trial->trainer);
    g_autoptr(Scores) scores = trial->error ? NULL
                                            : study_train(trial->study, trial->trainer, steps,
                                                          trial->cores, &trial->error);
    trial->loss = scores ? scores_mean_loss(scores) : NAN;
}

static void *train(void *data)
{
    Trial *trial = data;
    train_epoch(trial);
    pthread_barrier_wait(trial->warm);
    trial->began = now();
    for (int epoch = 1; epoch < trial->study->model->settings->epochs; epoch++)
        train_epoch(trial);
    trial->ended = now();
    return NULL;
}

static bool report(const Study *study, Trial *trials, int count, GError **error)
{
    double began = INFINITY;
    double ended = 0;
    bool alike = true;
    for (Trial *trial = trials; trial < trials + count; trial++) {
        if (trial->error) {
            g_propagate_error(error, g_error_copy(trial->error));
            return false;
        }
        began = fmin(began, trial->began);
        ended = fmax(ended, trial->ended);
        alike &= trial->loss == trials->loss;
    }
    if (!isfinite(trials->loss))
        return FAIL(error, "the loss stopped being finite");
    g_autoptr(Scores) test = scores_new(study->model, study->scored);
    if (!trainer_score(trials->trainer, study->test, trials->cores, test, error))
        return false;
    json_auto_t *result = json_pack("{sf si sf sf sb}", "epoch_s",
                                    (ended - began) / MAX(study->model->settings->epochs - 1, 1),
                                    "examples", corpus_size(study->train), "loss", trials->loss,
                                    "test_f1", scores_f1(test), "alike", alike);
    return json_dumpf(result, stdout, 0) == 0 && puts("") >= 0;
}

static bool race(const Study *study, int count, GError **error)
{
    const Backend *backend =
        device_for_training(study->model->settings->device, study->model, study->train, error);
    g_autofree Trial *trials = g_new0(Trial, count);
    pthread_barrier_t warm;
    pthread_barrier_init(&warm, NULL, count);
    int ready = 0;
    for (Trainer *trainer;
         backend && ready < count &&
         (trainer = trainer_new(study->model, study->train, study->train, NULL, backend, error));)
        trials[ready++] =
            (Trial){study, trainer, &warm,
                    .cores = MIN(trainer_useful_cores(trainer), (int)g_get_num_processors())};
    for (int i = 0; ready == count && i < count; i++)
        if (pthread_create(&trials[i].thread, NULL, train, &trials[i]))
            g_error("cannot start a thread");
    for (int i = 0; ready == count && i < count; i++)
        pthread_join(trials[i].thread, NULL);
    bool done = ready == count && report(study, trials, count, error);
    for (int i = 0; i < ready; i++) {
        trainer_free(trials[i].trainer);
        g_clear_error(&trials[i].error);
    }
    pthread_barrier_destroy(&warm);
    return done;
}

static bool check(char *const *arguments, GError **error)
{
    if (!arguments[0]) {
        g_autofree char *card = cuda_describe();
        return cuda_backend(error) && puts(card) >= 0;
    }
    gint64 runs;
    if (!g_ascii_string_to_signed(arguments[0], 10, 1, 1024, &runs, error))
        return false;
    json_auto_t *pairs = json_object();
    while (*++arguments) {
        g_auto(GStrv) pair = g_strsplit(*arguments, "=", 2);
        if (g_strv_length(pair) < 2)
            return FAIL_USAGE(error, "%s is not SETTING=VALUE", *arguments);
        json_object_set_new(pairs, pair[0], json_string(pair[1]));
    }
    if (!json_object_get(pairs, "train"))
        return FAIL_USAGE(error, "give train=FILE");
    g_autoptr(Study) study = study_new(pairs, g_getenv("DYMEM_WORKSPACE") ?: ".", error);
    return study && race(study, (int)runs, error);
}

int main(int count, char **arguments)
{
    cuda_prepare_process();
    g_autoptr(GError) error = NULL;
    if (check(arguments + (count > 0), &error))
        return 0;
    g_printerr("%s\n", error ? error->message : "cannot write the output");
    return 1;
}
