#include "engine/checkpoint.h"

#include "engine/model_file.h"

#define FORMAT "1"

bool checkpoint_write(Outlet out, Trainer *trainer, const Predictor *best, json_t *place,
                      GError **error)
{
    const GArray *state = trainer_save(trainer, error);
    if (!state)
        return false;
    g_autofree char *text = json_dumps(place, JSON_COMPACT);
    json_auto_t *metadata = json_pack("{ss ss}", "checkpoint", FORMAT, "place", text);
    model_file_write_with(out, best, metadata, state);
    return true;
}

Checkpoint *checkpoint_open(const char *path, GError **error)
{
    g_autoptr(Safetensors) file = safetensors_open(path, error);
    if (!file)
        return NULL;
    const char *format = safetensors_metadata(file, "checkpoint");
    json_auto_t *place = json_loads(safetensors_metadata(file, "place") ?: "", 0, NULL);
    if (format && !g_str_equal(format, FORMAT))
        (void)FAIL(error, "%s was written by a newer dymem", path);
    else if (!format || !place)
        (void)FAIL(error, "%s is not a checkpoint", path);
    else
        return g_memdup2(&(Checkpoint){g_steal_pointer(&file), json_incref(place)},
                         sizeof(Checkpoint));
    return NULL;
}

void checkpoint_close(Checkpoint *checkpoint)
{
    safetensors_close(checkpoint->file);
    json_decref(checkpoint->place);
    g_free(checkpoint);
}

Predictor *checkpoint_restore(const Checkpoint *checkpoint, Trainer *trainer, Model *model,
                              GError **error)
{
    return trainer_restore(trainer, checkpoint->file, error)
               ? model_file_weights(checkpoint->file, model, error)
               : NULL;
}
