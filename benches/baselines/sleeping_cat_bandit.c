// SleepingCatBandit on the paths of a graph, directly: one draw of the action at a time, until each
// played edge has come up again or the cap is reached. It prints its total loss.
//
//   sleeping_cat_bandit EDGES UP LOSSES RATE CAP SEED
//
// EDGES holds (tail, head) in topological order; paths lead from node 0 to the last edge's head.
// It takes the same random numbers for the same draws as we do, so it must play the same paths.
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "common.h"

enum { MAX_EDGES = 1024, BATCH = 4 };
static const uint64_t STEP = 0x9e3779b97f4a7c15;

static int edges, goal, tail[MAX_EDGES], head[MAX_EDGES];
static int awake[MAX_EDGES], awake_count;
static double totals[MAX_EDGES], carried[MAX_EDGES];

static uint64_t splitmix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

// The edges that lie on a path of edges that are up.
static void find_awake(const double *up) {
    static char reached[MAX_EDGES + 1], leads_on[MAX_EDGES + 1];
    memset(reached, 0, (size_t)goal + 1);
    memset(leads_on, 0, (size_t)goal + 1);
    reached[0] = leads_on[goal] = 1;
    for (int e = 0; e < edges; e++)
        if (up[e] != 0 && reached[tail[e]]) reached[head[e]] = 1;
    for (int e = edges - 1; e >= 0; e--)
        if (up[e] != 0 && leads_on[head[e]]) leads_on[tail[e]] = 1;
    awake_count = 0;
    for (int e = 0; e < edges; e++)
        if (up[e] != 0 && reached[tail[e]] && leads_on[head[e]]) awake[awake_count++] = e;
}

// The round's draw number `draw` of the perturbed leader. Returns the length of the path.
static int draw_path(uint64_t key, int draw, double rate, int *path) {
    static double distance[MAX_EDGES + 1];
    static int way_in[MAX_EDGES + 1];
    for (int node = 1; node <= goal; node++) distance[node] = INFINITY;
    uint64_t counter = key + STEP * (uint64_t)(draw / BATCH * BATCH * awake_count + draw % BATCH + 1);
    for (int i = 0; i < awake_count; i++, counter += BATCH * STEP) {
        int e = awake[i];
        double uniform = 1 - (double)(int64_t)(splitmix(counter) >> 12) * 0x1p-52;
        double through = distance[tail[e]] + (rate * totals[e] + log(uniform));
        if (through < distance[head[e]]) {
            distance[head[e]] = through;
            way_in[head[e]] = e;
        }
    }
    int length = 0;
    for (int node = goal; node != 0; node = tail[way_in[node]]) path[length++] = way_in[node];
    return length;
}

static double play_round(const double *losses, uint64_t key, double rate, int cap) {
    static int played[MAX_EDGES], again[MAX_EDGES];
    static char waiting[MAX_EDGES];
    int length = draw_path(key, 0, rate, played), left = length;
    double paid = 0;
    for (int i = 0; i < awake_count; i++) carried[awake[i]] = 0;
    for (int i = 0; i < length; i++) {
        paid += losses[played[i]];
        waiting[played[i]] = 1;
        carried[played[i]] = losses[played[i]] * cap;
    }
    for (int redraw = 1; redraw < cap && left > 0; redraw++) {
        for (int i = draw_path(key, redraw, rate, again) - 1; i >= 0; i--) {
            if (!waiting[again[i]]) continue;
            waiting[again[i]] = 0;
            carried[again[i]] = losses[again[i]] * redraw;
            left--;
        }
    }
    for (int i = 0; i < length; i++) waiting[played[i]] = 0;
    return paid;
}

int main(int argc, char **argv) {
    require(argc == 7, "usage: sleeping_cat_bandit EDGES UP LOSSES RATE CAP SEED");
    size_t ends, cells;
    const double *graph = read_doubles(argv[1], &ends), *up = read_doubles(argv[2], &cells);
    const double *losses = read_doubles(argv[3], &cells);
    double rate = atof(argv[4]), paid = 0;
    int cap = atoi(argv[5]);
    uint64_t seed = strtoull(argv[6], NULL, 10);
    edges = (int)(ends / 2);
    require(edges > 0 && edges <= MAX_EDGES, "too many edges");
    for (int e = 0; e < edges; e++) {
        tail[e] = (int)graph[2 * e];
        head[e] = (int)graph[2 * e + 1];
    }
    goal = head[edges - 1];

    double start = now();
    for (size_t row = 0; row < cells; row += (size_t)edges) {
        find_awake(up + row);
        if (awake_count > 0) paid += play_round(losses + row, splitmix(seed += STEP), rate, cap);
        for (int e = 0; e < edges; e++) totals[e] += carried[e];
    }
    printf("%.9f %.17g\n", now() - start, paid);
}
