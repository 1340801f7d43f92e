// The speed baseline: Hedge with the hand-over as a careful programmer would write it in C (modes
// `unknown` and `known`), and the cost of merely reading the losses (mode `read`).
#include <math.h>

#include "schedule.h"

static double hedge_day(const Schedule *game, int living, double *restrict weights) {
    const double *restrict row = game->losses, eta = game->rate;
    double total = 0, mass = 0;
    for (int i = 0; i < living; i++) mass += weights[i];
    for (int t = 0; t < game->rounds; t++, row = next_row(game, row, living)) {
        double scale = 1 / mass;
        mass = 0;
        for (int i = 0; i < living; i++) {
            double played = weights[i] * scale;
            total += played * row[i];
            weights[i] = played * exp(-eta * row[i]);
            mass += weights[i];
        }
    }
    return total;
}

static double hedge(Schedule *game, int known, double *weights, double *shares) {
    int living = game->experts, leavers = game->leavers, survivors = living - game->nights * leavers;
    double total = 0, share = 1;
    for (int i = living - 1; i >= 0; i--) {
        int after = game->nights * leavers - 1 - i;
        if (known && after >= 0 && after % leavers == 0) share *= after ? leavers + 1 : survivors;
        weights[i] = shares[i] = share;
    }
    for (int night = 0;; night++, next_day(game)) {
        total += hedge_day(game, living, weights);
        if (night == game->nights) return total;
        double left = 0, staying = 0;
        for (int i = 0; i < leavers; i++) left += weights[i];
        living -= leavers;
        drop_first(weights, leavers, living);
        drop_first(shares, leavers, living);
        for (int i = 0; i < living; i++) staying += shares[i];
        for (int i = 0; i < living; i++) weights[i] += left / staying * shares[i];
    }
}

// One sum of everything. A sum for each expert is up to six times slower on some processors.
static double read_only(const Schedule *game) {
    double total = 0;
    for (size_t cell = 0; cell < game->cells; cell++) total += game->losses[cell];
    return total;
}

int main(int argc, char **argv) {
    Schedule game = schedule_from(argc, argv);
    double *state = doubles((size_t)game.experts), *shares = doubles((size_t)game.experts);
    double start = now();
    double total = strcmp(game.mode, "read") == 0
                       ? read_only(&game)
                       : hedge(&game, strcmp(game.mode, "known") == 0, state, shares);
    printf("%.9f %.17g\n", now() - start, total);
}
