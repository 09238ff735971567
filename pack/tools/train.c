// train FOLDER... > weights.def: learns the model's weights from the files in the folders, each of which should hold
// the modules of one project. It packs them in small groups with the weights so far, and moves each weight against the
// errors of the decisions that it took part in. Other weights are another version of the format.
#define _POSIX_C_SOURCE 200809L
#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pack/writer/writer.h"

enum {
    MOST_FILES = 1 << 16,
    GROUP_SIZE = 8,
    FIRST_GAIN = 28,
    CELL_UNIT = 256 * CELL_COUNTS,
    PRIOR_COUNT = 1 << PRIOR_BITS
};

static const float prior_rate = 2.7F, gain_rate = 1.5F;

// One weight under AdaGrad: its steps shrink with the sum of its squared gradients.
typedef struct Learner {
    float value, squares;
} Learner;

typedef struct Training {
    Weights weights;
    Learner priors[PRIOR_COUNT], gains[TOPIC_COUNT][FEATURE_COUNT][CELL_COUNTS];

} Training;

typedef struct Group {
    uint32_t first, count;
} Group;

typedef struct Corpus {
    PackInput files[MOST_FILES];
    Group groups[MOST_FILES];
    uint32_t file_count, group_count;
} Corpus;

static _Noreturn void fail(const char *subject, const char *problem) {
    fprintf(stderr, "train: %s: %s\n", subject, problem);
    exit(EXIT_FAILURE);
}

static PackInput read_file(const char *folder, const char *name) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    long size = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint8_t *bytes = size >= 0 ? malloc((size_t)size + 1) : NULL;
    if (bytes == NULL || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, (size_t)size, file) != (size_t)size)
        fail(path, "cannot read it");
    fclose(file);
    return (PackInput){name, bytes, (size_t)size};
}

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static void read_folder(Corpus *corpus, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_shown, alphasort);
    if (count < 0 || (uint32_t)count > MOST_FILES - corpus->file_count)
        fail(folder, count < 0 ? "cannot list it" : "there are too many files");
    for (int index = 0; index < count; index++) {
        if (index % GROUP_SIZE == 0)
            corpus->groups[corpus->group_count++].first = corpus->file_count;
        corpus->groups[corpus->group_count - 1].count++;
        corpus->files[corpus->file_count++] = read_file(folder, entries[index]->d_name);
    }
    free((void *)entries); // the names stay
}

static int step(Learner *learner, float gradient, float rate, float least, float most) {
    learner->squares += gradient * gradient;
    learner->value += rate * gradient / sqrtf(learner->squares + 1);
    learner->value = learner->value < least ? least : learner->value > most ? most : learner->value;
    return (int)(learner->value + 256.5F) - 256;
}

static void learn(void *observer, const Observation *decision) {
    Training *training = observer;

    float error = (float)decision->error / CERTAINTY;
    for (uint32_t i = 0; i < FEATURE_COUNT; i++) {
        uint32_t index = decision->priors[i];
        training->weights.priors[index] = (int8_t)step(&training->priors[index], error, prior_rate, INT8_MIN, INT8_MAX);
    }
    for (uint32_t i = 0; i < FEATURE_COUNT; i++) {
        uint32_t count = (uint32_t)decision->cells[i] % CELL_COUNTS;
        if (count != 0)
            training->weights.gains[decision->topic][i][count] =
                (uint8_t)step(&training->gains[decision->topic][i][count],
                              error * (float)decision->cells[i] / CELL_UNIT, gain_rate, 0, UINT8_MAX);
    }
}

// In a shuffled order, so that no project has the last word.
static void run_groups(Training *training, Corpus *corpus) {
    for (uint32_t left = corpus->group_count; left > 0; left--) {
        Group *chosen = &corpus->groups[mix(0, left) % left], group = *chosen;
        *chosen = corpus->groups[left - 1];
        corpus->groups[left - 1] = group;
        WrittenPack pack =
            write_pack(corpus->files + group.first, group.count, &(PackTrial){&training->weights, learn, training});
        if (pack.problem != NULL)
            fail(pack.name != NULL ? pack.name : "a pack", pack.problem);
        free(pack.bytes);
    }
}

// Each module is seen once. A second round fits these modules better, but no others.
static void train(Training *training, Corpus *corpus) {
    for (uint32_t topic = 0; topic < TOPIC_COUNT; topic++) {
        for (uint32_t cell = 0; cell < FEATURE_COUNT * CELL_COUNTS; cell++) {
            uint32_t feature = cell / CELL_COUNTS, count = cell % CELL_COUNTS;
            training->gains[topic][feature][count].value = training->weights.gains[topic][feature][count] =
                count == 0 ? 0 : FIRST_GAIN * (12 - count) / 8;
        }
    }
    run_groups(training, corpus);
}

static void print_weights(const Weights *weights) {
    puts("// The priors and the gains, as pack/tools/train.c wrote them. They are part of the format.\n{");
    for (uint32_t index = 0; index < PRIOR_COUNT; index++)
        printf("%d,%s", weights->priors[index], index % 32 == 31 ? "\n" : "");
    puts("}, {");
    for (uint32_t topic = 0; topic < TOPIC_COUNT; topic++) {
        for (uint32_t feature = 0; feature < FEATURE_COUNT; feature++) {
            fputs(feature == 0 ? "{{" : "{", stdout);
            for (uint32_t count = 0; count < CELL_COUNTS; count++)
                printf("%d%s", weights->gains[topic][feature][count], count + 1 < CELL_COUNTS ? "," : "}");
            fputs(feature + 1 == FEATURE_COUNT ? "},\n" : ",", stdout);
        }
    }
    puts("}");
}

int main(int argument_count, char **arguments) {
    static Corpus corpus;
    static Training training;
    if (argument_count < 2)
        fail("usage", "train FOLDER... > weights.def");
    for (int index = 1; index < argument_count; index++)
        read_folder(&corpus, arguments[index]);
    train(&training, &corpus);
    print_weights(&training.weights);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
