// The game of benches/src/schedule.rs, from the command line:
//
//   PROGRAM LOSSES EXPERTS ROUNDS_A_DAY NIGHTS LEAVERS_A_NIGHT MODE [RATE]
//
// The file has an equal part for each day, which cycles through the whole rows that its part holds
// for the experts then living. At night the first experts leave.
#pragma once
#include <string.h>

#include "common.h"

typedef struct {
    const double *losses;
    size_t cells;
    int experts, rounds, nights, leavers;
    const char *mode;
    double rate;
} Schedule;

static inline Schedule schedule_from(int argc, char **argv) {
    require(argc >= 7, "see schedule.h for the arguments");
    Schedule game = {.experts = atoi(argv[2]), .rounds = atoi(argv[3]), .nights = atoi(argv[4]),
                     .leavers = atoi(argv[5]), .mode = argv[6], .rate = argc > 7 ? atof(argv[7]) : 0};
    game.losses = read_doubles(argv[1], &game.cells);
    game.cells /= (size_t)game.nights + 1;
    return game;
}

static inline void next_day(Schedule *game) { game->losses += game->cells; }

static inline const double *next_row(const Schedule *game, const double *row, int living) {
    return row + 2 * living <= game->losses + game->cells ? row + living : game->losses;
}

static inline void drop_first(double *values, int leavers, int stayers) {
    memmove(values, values + leavers, (size_t)stayers * sizeof *values);
}
