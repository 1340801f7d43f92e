// AdaHedge with the hand-over, written the way hedge.c is. Modes: `adahedge` and `flipflop`, which
// stream, and `replay`, the exact form that does every night again each round.
#include <float.h>
#include <math.h>

#include "schedule.h"

// Stands in for an infinite rate, which -ffast-math may not hold.
static const double HUGE_RATE = 1e300;

static double rate_for(double complexity, double gap) { return gap > 0 ? complexity / gap : HUGE_RATE; }

static double least(const double *restrict scores, int living) {
    double lead = DBL_MAX;
    for (int i = 0; i < living; i++) lead = fmin(lead, scores[i]);
    return lead;
}

// Keeps the exponent where the vector exp is fast; it falls back to scalar code on underflow.
static inline double decay(double rate, double lag) { return exp(fmax(-rate * lag, -700)); }

// Plays one round, adds its gap, and returns its loss. `lead` is the least score, before and after.
static double play(double *restrict scores, double *lead, const double *restrict row, int living, double rate,
                   double *gap) {
    double before = *lead, after = DBL_MAX, mass = 0, paid = 0, mass_after = 0;
    for (int i = 0; i < living; i++) {
        double weight = decay(rate, scores[i] - before);
        mass += weight;
        paid += weight * row[i];
        scores[i] += row[i];
        after = fmin(after, scores[i]);
    }
    for (int i = 0; i < living; i++) mass_after += decay(rate, scores[i] - after);
    *gap += fmax(0, paid / mass - (after - before - log(mass_after / mass) / rate));
    *lead = after;
    return paid / mass;
}

// Follow the Leader needs no exponential. Ties are shared by the masses that the hand-over carries.
static double follow(double *restrict scores, const double *restrict masses, const double *restrict row, int living,
                     double *gap) {
    double before = least(scores, living), after = DBL_MAX, mass = 0, paid = 0;
    for (int i = 0; i < living; i++) {
        double weight = scores[i] == before ? masses[i] : 0;
        mass += weight;
        paid += weight * row[i];
        scores[i] += row[i];
        after = fmin(after, scores[i]);
    }
    *gap += fmax(0, paid / mass - (after - before));
    return paid / mass;
}

static void hand_over(double *scores, int leavers, int stayers, double rate) {
    double best = least(scores, leavers), left = 0;
    for (int j = 0; j < leavers; j++) left += decay(rate, scores[j] - best);
    drop_first(scores, leavers, stayers);
    for (int i = 0; i < stayers; i++) {
        double lead = fmin(scores[i], best);
        double mass = stayers * decay(rate, scores[i] - lead) + left * decay(rate, best - lead);
        scores[i] = lead - log(mass / (stayers + leavers)) / rate;
    }
}

static void hand_over_ties(double *scores, double *masses, int leavers, int stayers) {
    double best = least(scores, leavers), left = 0;
    for (int j = 0; j < leavers; j++) left += scores[j] == best ? masses[j] : 0;
    drop_first(scores, leavers, stayers);
    drop_first(masses, leavers, stayers);
    for (int i = 0; i < stayers; i++) {
        masses[i] = (scores[i] <= best ? masses[i] : 0) + (best <= scores[i] ? left / stayers : 0);
        scores[i] = fmin(scores[i], best);
    }
}

static double *filled(int count, double value) {
    double *values = doubles((size_t)count);
    for (int i = 0; i < count; i++) values[i] = value;
    return values;
}

static double adahedge(Schedule *game) {
    double *scores = filled(game->experts, 0), total = 0, gap = 0;
    for (int night = 0, living = game->experts;; night++, next_day(game)) {
        double complexity = (night + 1) * log(game->experts), lead = least(scores, living);
        const double *row = game->losses;
        for (int t = 0; t < game->rounds; t++, row = next_row(game, row, living))
            total += play(scores, &lead, row, living, rate_for(complexity, gap), &gap);
        if (night == game->nights) return total;
        living -= game->leavers;
        hand_over(scores, game->leavers, living, rate_for(complexity, gap));
    }
}

static double flipflop(Schedule *game) {
    double *scores = filled(game->experts, 0), *totals = filled(game->experts, 0), *ties = filled(game->experts, 1);
    double total = 0, hedge_gap = 0, leader_gap = 0, complexity = lgamma(game->experts + 1.0);
    for (int night = 0, living = game->experts, hedging = 0;; night++, next_day(game)) {
        double lead = least(scores, living);
        const double *restrict row = game->losses;
        for (int t = 0; t < game->rounds; t++, row = next_row(game, row, living)) {
            double *restrict waiting = hedging ? totals : scores;
            for (int i = 0; i < living; i++) waiting[i] += row[i];
            if (hedging) {
                total += play(scores, &lead, row, living, rate_for(complexity, hedge_gap), &hedge_gap);
                hedging = hedge_gap <= 1.243 * leader_gap;
            } else {
                total += follow(totals, ties, row, living, &leader_gap);
                hedging = leader_gap > 2.37 / 1.243 * hedge_gap;
                if (hedging) lead = least(scores, living);
            }
        }
        if (night == game->nights) return total;
        living -= game->leavers;
        hand_over(scores, game->leavers, living, rate_for(complexity, hedge_gap));
        hand_over_ties(totals, ties, game->leavers, living);
    }
}

// The nights are done again on weights, so a night costs one exp for each expert and no log.
static double replay(Schedule *game) {
    int experts = game->experts, leavers = game->leavers;
    double *days = filled(experts * (game->nights + 1), 0), *weights = filled(experts, 0);
    double total = 0, gap = 0, complexity = lgamma(experts + 1.0);
    for (int today = 0; today <= game->nights; today++, next_day(game)) {
        int first = today * leavers;
        const double *row = game->losses;
        for (int t = 0; t < game->rounds; t++, row = next_row(game, row, experts - first)) {
            double rate = rate_for(complexity, gap), mass = experts, gift = 0, paid = 0, mixed = 0;
            for (int i = 0; i < experts; i++) weights[i] = 1;
            for (int day = 0; day <= today; day++) {
                const double *restrict sums = days + day * experts;
                int from = day * leavers;
                double lead = least(sums + from, experts - from), scale = 1 / mass;
                mass = 0;
                for (int i = from; i < experts; i++) {
                    weights[i] = (weights[i] + gift) * scale * decay(rate, sums[i] - lead);
                    mass += weights[i];
                }
                gift = 0;
                for (int j = from; j < from + leavers; j++) gift += weights[j] / (experts - from - leavers);
            }
            double lead = least(row, experts - first);
            for (int i = first; i < experts; i++) {
                paid += weights[i] * row[i - first];
                mixed += weights[i] * decay(rate, row[i - first] - lead);
                days[today * experts + i] += row[i - first];
            }
            total += paid / mass;
            gap += fmax(0, paid / mass - lead + log(mixed / mass) / rate);
        }
    }
    return total;
}

int main(int argc, char **argv) {
    Schedule game = schedule_from(argc, argv);
    double start = now();
    double total = strcmp(game.mode, "adahedge") == 0   ? adahedge(&game)
                   : strcmp(game.mode, "flipflop") == 0 ? flipflop(&game)
                                                        : replay(&game);
    printf("%.9f %.17g\n", now() - start, total);
}
