// What every C baseline shares. A baseline prints the seconds that its work took, then the results
// that the harness compares with ours.
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static inline void require(int condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "%s\n", what);
    exit(1);
}

// Aligned to a cache line, as our own columns are.
static inline double *doubles(size_t count) {
    double *values = aligned_alloc(64, (count / 8 + 1) * 64);
    require(values != NULL, "out of memory");
    return values;
}

static inline double *read_doubles(const char *path, size_t *count) {
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "cannot open the input");
    *count = (size_t)ftell(file) / sizeof(double);
    rewind(file);
    double *values = doubles(*count);
    require(fread(values, sizeof(double), *count, file) == *count, "cannot read the input");
    fclose(file);
    return values;
}
