/* The settings themselves. Adding one takes a field in Settings, and a row here with `.absent`. */
#include "datasets/bounds.h"
#include "engine/models/models.h"
#include "engine/settings.h"

#define CHOICES(function, ...)                                                                     \
    static const char *function(int index)                                                         \
    {                                                                                              \
        return (const char *[]){__VA_ARGS__, NULL}[index];                                         \
    }

CHOICES(presets, "default", "paper", "best")
CHOICES(encoders, "none", "bilstm")
CHOICES(holo_terms, "both", "convolution", "correlation")
CHOICES(queries, "sum", "mean")
CHOICES(updates, "rows", "dense")
CHOICES(splits, "texts", "random")
CHOICES(optimizers, "adam", "adagrad", "sgd")
CHOICES(at_forms, "added", "joined")
CHOICES(path_kinds, "all", "automatic", "manual", "none")
CHOICES(merges, "tied", "free")
CHOICES(devices, "auto", "cpu", "cuda")

static const char *tasks(int index)
{
    return task_names[index];
}

static const char *models(int index)
{
    return index == MODEL_AUTO ? "auto" : architecture_at(index)->name;
}

#define FIELD(field, kind) .name = #field, .type = (kind), .offset = offsetof(Settings, field)
#define TEXT(field, ...)                                                                           \
    {                                                                                              \
        FIELD(field, SETTING_TEXT), .help = __VA_ARGS__                                            \
    }
#define PATH(field, ...)                                                                           \
    {                                                                                              \
        FIELD(field, SETTING_PATH), .help = __VA_ARGS__                                            \
    }
#define FLAG(field, usual, in_paper, ...)                                                          \
    {                                                                                              \
        FIELD(field, SETTING_BOOL), .initial = (usual), .paper = (in_paper), .help = __VA_ARGS__   \
    }
#define PICK(field, names, usual, in_paper, ...)                                                   \
    {                                                                                              \
        FIELD(field, SETTING_CHOICE), .initial = (usual), .paper = (in_paper), .choice = (names),  \
                                      .help = __VA_ARGS__                                          \
    }
#define NUMBER(kind, field, low, high, usual, in_paper, ...)                                       \
    {                                                                                              \
        FIELD(field, kind), .initial = (usual), .paper = (in_paper), .least = (low),               \
                            .most = (high), .help = __VA_ARGS__                                    \
    }
#define INT(...) NUMBER(SETTING_INT, __VA_ARGS__)
#define REAL(...) NUMBER(SETTING_REAL, __VA_ARGS__)

const Setting setting_table[] = {
    PICK(model, models, "auto", NULL,
         "The model; auto is holo, or nbow for whole messages when there is no encoder"),
    PICK(preset, presets, "default", NULL, "The defaults of the other settings"),
    PICK(encoder, encoders, "none", NULL,
         "What makes a memory network's memories from the words; bilstm if no model is named",
         .best = "bilstm", .absent = "none"),
    TEXT(name, "The run's name; by default the model's and a number", .list = true),

    TEXT(data, "A data set by name, in place of train, dev and test"),
    PATH(train, "The labelled file to learn from"),
    PATH(dev, "The file that picks the best epoch; by default part of train is held out"),
    PATH(test, "The file to score once training is over"),
    PICK(task, tasks, "auto", NULL, "What a label is about; auto takes it from the file"),
    TEXT(labels, "The labels to keep, with commas between; by default all but conflict",
         .list = true),
    TEXT(encoding, "The files' encoding, when it is not UTF-8"),
    TEXT(text_column, "The column of texts, when its name is unusual"),
    TEXT(aspect_column, "The column of terms or categories, when its name is unusual"),
    TEXT(label_column, "The column of labels, when its name is unusual"),
    PICK(split, splits, "texts", "random",
         "What to hold out with no dev file: 15% of the texts, or 500 random examples"),
    INT(split_seed, 0, G_MAXINT32, "0", NULL,
        "Fixes what is held out, whatever the seed; 0 leaves that to seed", .absent = "0"),
    TEXT(fold, "Hold out this one of several equal parts of the texts instead, such as 2/5"),
    REAL(length_cap, 1, 100, "100", "95", "Cut texts to this percentile of the training lengths"),

    PATH(vectors, "Pretrained word vectors"),
    INT(vector_words, 0, 1e8, "200000", NULL,
        "How many of the vectors' first words join the vocabulary", .log = true),
    INT(own_words, 0, 1e8, "0", NULL,
        "Train vectors for only this many of the commonest words; 0 is all", .best = "4000",
        .absent = "0"),
    FLAG(freeze, "false", NULL, "Keep the word vectors as they start"),
    INT(dim, 1, MAX_VECTOR_DIM, NULL, NULL,
        "The size of a word vector; by default that of vectors, or 300", .log = true),

    INT(hops, 1, 16, "4", NULL, "How many times a memory network reads the text"),
    FLAG(hop_transform, "false", NULL, "Multiply the query by a learned matrix H between hops"),
    INT(slices, 1, 32, "4", NULL, "The tensor's slices"),
    PICK(holo, holo_terms, "both", NULL, "Which of its two operators holo uses"),
    PICK(query, queries, "mean", "sum", "How a term's word vectors make the first query"),
    REAL(distance, 0, 10, "0.2", "0",
         "How much a word's score falls per word between it and the term"),
    FLAG(anchor, "false", NULL,
         "Treat the word that most signals a category as its term; true with an encoder",
         .absent = "false"),
    FLAG(positions, "false", NULL,
         "Tell an LSTM where each word lies from the term; true with an encoder",
         .absent = "false"),
    REAL(dropout, 0, 0.95, "0.5", "0", "The share of word vectors' numbers that each step zeroes"),
    FLAG(class_weights, "true", "false", "Weigh each label's loss by how rare the label is"),
    REAL(balance, 0, 1, "1", NULL,
         "The power that class weights are raised to; less evens them out", .absent = "1"),
    REAL(scale, 0, 10, "0.01", NULL, "Weights, and words with no vector, start within this of zero",
         .log = true),
    REAL(tau, 0, 10, "0.1", NULL, "The same for the tensor module's weights", .log = true),

    INT(hidden, 1, 4096, "300", NULL, "The size of an LSTM's state", .log = true),
    REAL(forget_bias, -10, 10, "1", NULL,
         "Where an LSTM's forget gates start; higher remembers longer"),
    PICK(
        at_scores, at_forms, "added", "joined",
        "How at-lstm and atae-lstm score a word with the aspect; joined, as published, ignores it"),
    PATH(lexicons, "For priors, rare and dag-lstm's paths: files or names, with commas between",
         .list = true),
    FLAG(priors, "true", "false", "Give an LSTM what lexicons say of each word, beside its vector",
         .absent = "false"),
    INT(rare, 0, 1e9, "0", NULL,
        "Words that training has fewer times than this share a vector for each score in lexicons",
        .absent = "0"),
    PICK(paths, path_kinds, "all", NULL,
         "Which lexicons make dag-lstm's prior paths: PMI ones, people's, both or neither"),
    INT(ngrams, 1, 3, "3", NULL, "The most words in a prior path"),
    FLAG(longest, "false", NULL, "Drop a prior path that lies within a longer one"),
    PICK(merge, merges, "tied", NULL, "Whether a merge's two forget gates sum to 1, or are free"),

    PICK(optimizer, optimizers, "adam", NULL, "How a gradient becomes a step"),
    REAL(clip, 0, 1e9, "0", NULL,
         "Scale the whole gradient down to at most this norm; 0 does not clip", .live = true,
         .log = true),
    REAL(lr, 0, 1e9, "0.001", NULL, "The learning rate", .live = true, .log = true),
    REAL(dyadic_lr, 1e-6, 1e3, "0.1", "1",
         "The share of lr for holo's filters and the tensor, whose every number moves every score",
         .log = true),
    REAL(words_lr, 1e-6, 1e3, "1", NULL, "The share of lr for word vectors", .log = true),
    REAL(l2, 0, 1e3, "1e-5", NULL, "The L2 penalty", .live = true, .log = true),
    PICK(update, updates, "rows", "dense",
         "Whether a step updates only its batch's word vectors, or all"),
    INT(batch, 1, 65536, "25", NULL, "Examples per step", .log = true),
    INT(epochs, 1, 1e6, "25", NULL, "The most passes over the training data", .live = true),
    INT(patience, 0, 1e6, "5", NULL,
        "Stop after this many epochs with no better dev score; 0 never stops early", .live = true),
    REAL(smoothing, 0, 0.9, "0", NULL,
         "The share of each example's target that is spread over all the labels", .absent = "0"),
    REAL(adversary, 0, 1, "0", NULL,
         "Repeat each step with an LSTM's word vectors moved the worst way, by up to this share",
         .absent = "0"),
    REAL(average, 0, 1e6, "0", NULL,
         "Answer with the weights' moving average over about this many epochs; 0 is the latest",
         .absent = "0"),
    INT(members, 1, 64, "1", NULL,
        "How many models, from different seeds, train side by side and answer as one",
        .absent = "1"),
    INT(refit, 0, 64, "0", NULL,
        "How many more members learn from dev as well; dev scores leave them out", .best = "5",
        .absent = "0"),
    FLAG(calibrate, "true", "false",
         "Scale the probabilities to be as sure as dev bears out; it changes no label",
         .absent = "false"),
    FLAG(hide_aspect, "false", NULL,
         "A control: never tell the model which term or category is meant", .absent = "false"),
    INT(seed, 0, G_MAXINT32, "1", NULL,
        "Fixes the split, the starting weights, the order and dropout"),

    INT(threads, 0, 64, "0", NULL,
        "The most cores to use; 0 is as many as help. It never changes a result", .live = true,
        .absent = "0"),
    PICK(device, devices, "auto", NULL,
         "Where to compute; auto trains on a GPU if there is one and the run is long"),
    REAL(speed, 0, 1e9, "0", NULL,
         "Slow down to this many examples a second, to be watched; 0 is full speed", .live = true,
         .absent = "0"),
    REAL(checkpoint, 0, 1e9, "10", NULL,
         "The least seconds between checkpoints; a large model waits longer", .live = true,
         .absent = "10"),
    {0},
};
